package gate_test

import (
	"context"
	"fmt"
	"log"

	"github.com/vargate/vargate/gate"
)

func ExampleCheck() {
	result, err := gate.Check(context.Background(), gate.Options{
		Dir:  "../examples/shop",
		Args: []string{"-i", "inventory.ini", "site.yml", "-e", "app_version=2.4.1"},
		Box:  "jump_host=10.9.9.9",
	})
	if err != nil {
		log.Fatal(err) // There is no verdict, so nothing may run.
	}
	fmt.Println("blocks:", result.Blocks())
	for _, finding := range result.Findings {
		fmt.Println(finding.Severity, finding.Rule, finding.Variable)
	}
	// Output:
	// blocks: true
	// deny indirect-connection jump_host
}

func ExampleExplain() {
	options := gate.Options{Dir: "../examples/shop", Args: []string{"-i", "inventory.ini", "site.yml"}}
	query := gate.Query{Names: []string{"app_version"}, Task: "Unpack the release"}
	explanation, err := gate.Explain(context.Background(), options, query)
	if err != nil {
		log.Fatal(err)
	}
	for _, answer := range explanation.Variables[0].Answers {
		fmt.Printf("%s get %s from %s\n", answer.Hosts, answer.Value, answer.LevelName)
	}
	// Output:
	// [web01.example.com web02.example.com] get "2.4.0" from inventory group_vars
	// [web03.example.com] get "2.5.0-rc1" from inventory host_vars
}
