package gate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/policy"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// namedRelease is nil if neither the options nor the config name one.
func namedRelease(options Options, config *policy.Config) (*release.Release, error) {
	version := cmp.Or(options.AnsibleVersion, config.Ansible)
	if version == "" {
		return nil, nil
	}
	named, err := release.Parse(version)
	if err != nil {
		return nil, fmt.Errorf("--ansible-version: %w", err)
	}
	return named, nil
}

// follow plans a command for each release that may run it otherwise. The one that it returns is the one to show.
func (j *judging) follow(r *reading, options Options, focus plan.Focus) (*checking, error) {
	first, err := r.resolver(options, j.releases[0])
	onlyOlder := j.leavesOnlyOlder(err)
	if onlyOlder {
		first, err = r.resolver(options, j.releases[1])
	}
	if err != nil {
		return nil, err
	}
	if len(j.releases) == 1 || onlyOlder {
		return j.followOne(r, first, r.proposal, focus, false)
	}
	second := vars.NewResolver(first.Project, first.Given, first.Command, j.releases[1])
	if j.releases[0].Mattered() {
		// Ansible goes on with what it could read of an inventory, so a release that the gate cannot read it for still runs.
		if second, err = r.resolver(options, j.releases[1]); inventory.IsRefused(err) {
			return j.followOne(r, first, r.proposal, focus, false)
		} else if err != nil {
			return nil, err
		}
	}
	return j.followBoth(r, [2]*vars.Resolver{first, second}, r.proposal, focus)
}

func (j *judging) followBoth(r *reading, resolvers [2]*vars.Resolver, p *proposal.Proposal, focus plan.Focus) (*checking, error) {
	followOlder := sync.OnceValues(func() (*checking, error) { return j.followOne(r, resolvers[1], p, focus, false) })
	var beside sync.WaitGroup
	of := resolvers[0].Release
	if of.WhenItMatters = func() { beside.Go(func() { _, _ = followOlder() }) }; of.Mattered() {
		of.WhenItMatters()
	}
	newer, newerErr := j.followOne(r, resolvers[0], p, focus, false)
	of.WhenItMatters = nil
	if beside.Wait(); !of.Mattered() || source.IsLimit(newerErr) {
		return newer, newerErr
	}
	older, olderErr := followOlder()
	if newerErr == nil && olderErr == nil && older.reachesNoHost() && resolvers[0].Given != resolvers[1].Given {
		return newer, nil
	}
	shown, other, err := newer, older, error(nil)
	// A run that stops halfway has still run the tasks before that.
	switch {
	case newerErr != nil && olderErr != nil || source.IsLimit(olderErr):
		return nil, cmp.Or(newerErr, olderErr)
	case olderErr != nil:
		other, err = j.followOne(r, resolvers[1], p, focus, true)
	case newerErr != nil:
		shown = older
		other, err = j.followOne(r, resolvers[0], p, focus, true)
	}
	if err != nil {
		return nil, err
	}
	for _, one := range []*checking{shown, other} {
		if one.proposal != p {
			// What one release shows to be a secret is hidden for both.
			return j.followBoth(r, resolvers, one.proposal, focus)
		}
	}
	shown.other = other
	return shown, nil
}

// reachesNoHost is true of a run with an empty inventory, and no play for the control node.
func (c *checking) reachesNoHost() bool {
	return !slices.ContainsFunc(c.traces, func(t *traced) bool {
		return len(t.plan.Inventory.Members("all")) > 0 || len(t.plan.Gaps) > 0 || slices.ContainsFunc(t.plan.Plays, func(play *plan.Play) bool { return play.Selected != nil })
	})
}

// judgeAll gives one verdict for every release. A finding that only one family has says so.
func (c *checking) judgeAll(ctx context.Context, options Options) (*Result, error) {
	result, err := c.judge(ctx, c.input, options)
	if err != nil || c.other == nil {
		return result, err
	}
	others, err := c.judge(ctx, c.other.input, options)
	if err != nil {
		return nil, err
	}
	result.joinFindings(c.family(), others, c.other.family())
	return result, nil
}

// diffAll gives one verdict for every release. The older family is asked only where it could change that verdict.
func (j *judging) diffAll(diff func(*release.Release) (*Result, error)) (*Result, error) {
	result, err := diff(j.releases[0])
	if j.leavesOnlyOlder(err) {
		return diff(j.releases[1])
	}
	if err != nil || len(j.releases) == 1 || !j.releases[0].Mattered() || !j.config.MayDenyDiff() {
		return result, err
	}
	older, err := diff(j.releases[1])
	if err == nil {
		result.joinFindings(j.releases[0].Family(), older, j.releases[1].Family())
	} else if !inventory.IsRefused(err) {
		return nil, err
	}
	return result, nil
}

// leavesOnlyOlder reports whether err is the newer family's refusal of an inventory that the older reads otherwise.
func (j *judging) leavesOnlyOlder(err error) bool {
	return len(j.releases) > 1 && inventory.IsRefused(err) && j.releases[0].Mattered()
}

// joinFindings adds those of another family's result.
func (r *Result) joinFindings(family string, other *Result, otherFamily string) {
	findings := slices.Clone(r.Findings)
	for i, finding := range findings {
		if !slices.ContainsFunc(other.Findings, finding.isLike) {
			findings[i].onlyWith(family)
		}
	}
	for _, finding := range other.Findings {
		if !slices.ContainsFunc(r.Findings, finding.isLike) {
			finding.onlyWith(otherFamily)
			findings = append(findings, finding)
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(a.Severity, b.Severity) })
	r.setFindings(findings)
}

func (f *Finding) onlyWith(family string) {
	f.Ansible, f.Message = family, strings.TrimSuffix(f.Message, ".")+" (with "+family+")."
}

func (c *checking) family() string { return c.traces[0].plan.Resolver.Release.Family() }

// isLike leaves the place aside, since a finding names only the first of those that one cause reaches.
func (f *Finding) isLike(other Finding) bool {
	return f.Rule == other.Rule && f.Severity == other.Severity && f.Variable == other.Variable
}
