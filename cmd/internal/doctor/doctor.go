// Package doctor checks everything that pairhelm needs, and gives the cure for each
// fault. It calls no model and asks no search provider.
package doctor

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"

	"pairhelm/session/git"
)

// Status says how much a result matters.
type Status string

// The statuses. Only Fail makes the whole check fail.
const (
	OK      Status = "ok"
	Warn    Status = "warn"    // It works, with a limit.
	Fail    Status = "fail"    // Something that is set up does not work.
	Skipped Status = "skipped" // It was not checked, or is not in use.
)

// Check is one result. Its texts may hold outside text.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Cure   string `json:"cure,omitempty"`
}

// Host is an agent that pairhelm can be installed in.
type Host struct {
	Name   string
	Check  func(dir string) (summary string, err error)
	Unused error // What Check gives for someone who does not use this host.
	// Limits, if set, words what works only in part, each as "cause; cure".
	Limits func(dir string) []string
}

// Run checks the machine, and the project that holds dir.
func Run(ctx context.Context, dir string, hosts ...Host) []Check {
	groups := []func() []Check{
		checkSettings,
		func() []Check { return []Check{checkGit(ctx, dir)} },
	}
	for _, host := range hosts {
		groups = append(groups, func() []Check { return host.check(dir) })
	}
	groups = append(groups,
		func() []Check { return checkCodex(ctx, dir) },
		func() []Check { return []Check{checkSearch(), checkPDF()} },
		func() []Check { return []Check{checkGitHub(ctx, dir)} },
		checkFiles,
		func() []Check { return checkSharedFolder(runtime.GOOS, git.Root(dir)) },
		func() []Check { return checkProject(ctx, dir) },
	)
	// Pi and Codex are slow to start, so the groups run side by side.
	results := make([][]Check, len(groups))
	var all sync.WaitGroup
	for i, group := range groups {
		all.Go(func() { results[i] = group() })
	}
	all.Wait()
	return slices.Concat(results...)
}

func (h Host) check(dir string) []Check {
	summary, err := h.Check(dir)
	checks := verdict(h.Name, summary, err, "run `pairhelm install "+h.Name+"`")
	if err != nil && errors.Is(err, h.Unused) {
		checks[0].Status = Skipped
		return checks
	}
	if h.Limits == nil {
		return checks
	}
	for _, limit := range h.Limits(dir) {
		warning := fault(h.Name, limit, "")
		warning.Status = Warn
		checks = append(checks, warning)
	}
	return checks
}

// verdict is one good result, or a fault for each error that err joins.
func verdict(name, summary string, err error, cure string) []Check {
	if err == nil {
		return []Check{{Name: name, Status: OK, Detail: summary}}
	}
	var checks []Check
	for line := range strings.SplitSeq(err.Error(), "\n") {
		checks = append(checks, fault(name, line, cure))
	}
	return checks
}

// fault parts a message of the form "cause; cure". The given cure serves when it has none.
func fault(name, message, cure string) Check {
	const separator = "; "
	at := strings.LastIndex(message, separator)
	if at < 0 {
		return Check{Name: name, Status: Fail, Detail: message, Cure: cure}
	}
	return Check{Name: name, Status: Fail, Detail: message[:at], Cure: message[at+len(separator):]}
}
