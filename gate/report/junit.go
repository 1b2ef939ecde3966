package report

import (
	"encoding/xml"
	"io"
	"strings"

	"github.com/vargate/vargate/gate"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

// junitResult has a case for the verdict, so that the report is never empty, and one for each finding.
// A finding that stops the pipeline fails. Any other is skipped, which shows it without marking the build.
func junitResult(result *gate.Result) junitSuite {
	verdict := junitCase{Class: "vargate", Name: "verdict", Output: joined("\n", outcome(result)+": "+tally(result), reasons(result), recordText(result.Record), visible(result.Digest))}
	if result.Blocks() {
		verdict.Failure = &junitProblem{Message: outcome(result) + ": " + tally(result)}
	}
	cases := []junitCase{verdict}
	for _, finding := range result.Findings {
		var details screen
		details.findingDetails(finding)
		message := cut(finding.Message, messageWidth)
		entry := junitCase{
			Class: "vargate." + cut(finding.Rule, nameWidth),
			Name:  joined(" at ", cut(finding.Message, valueWidth), place(finding.File, finding.Line)),
			File:  visible(finding.File),
		}
		if finding.Severity == gate.Deny && result.Blocks() {
			entry.Failure = &junitProblem{Message: message, Details: details.String()}
		} else {
			entry.Skipped, entry.Output = &junitProblem{Message: message}, details.String()
		}
		cases = append(cases, entry)
	}
	return junitSuite{Cases: cases}
}

func junitFailure(cause error) junitSuite {
	lines := visibleLines(cause.Error())
	problem := &junitProblem{Message: lines[0], Details: strings.Join(lines, "\n")}
	return junitSuite{Cases: []junitCase{{Class: "vargate", Name: "verdict", Error: problem}}}
}

func writeJUnit(out io.Writer, suite junitSuite) error {
	suite.Name, suite.Tests = "vargate", len(suite.Cases)
	for _, entry := range suite.Cases {
		switch {
		case entry.Failure != nil:
			suite.Failures++
		case entry.Error != nil:
			suite.Errors++
		case entry.Skipped != nil:
			suite.Skipped++
		}
	}
	body, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(out, xml.Header+string(body)+"\n")
	return err
}
