package codex

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// inForce is what Codex makes of our settings. Where an administrator disallows one, Codex
// takes another value and goes on, with a notice at most.
type inForce struct {
	notices      []string
	Config       table
	Requirements struct {
		AllowedApprovalPolicies []any
		AllowedSandboxModes     []string
		FeatureRequirements     map[string]bool
		AllowManagedHooksOnly   bool
	}
}

func (r Runner) inForce(ctx context.Context, c confinement) (seen inForce, err error) {
	seen.notices, err = r.ask(ctx, c.Access, c.settings(),
		question{method: "configRequirements/read", answer: &seen},
		question{method: "config/read", params: table{"cwd": c.Dir}, answer: &seen})
	return seen, err
}

// setting gives the value of a dotted key, or nil.
func (f inForce) setting(key string) any {
	var value any = f.Config
	for part := range strings.SplitSeq(key, ".") {
		parent, _ := value.(table)
		value = parent[part]
	}
	return value
}

// negotiate finds settings that keep a run to its access and that Codex will obey.
func (r Runner) negotiate(ctx context.Context, c confinement) (confinement, error) {
	seen, err := r.inForce(ctx, c)
	if err != nil {
		return c, err
	}
	if c.giveWayTo(seen) {
		seen, err = r.inForce(ctx, c)
		if err != nil {
			return c, err
		}
	}
	c.network = c.UsersNetwork && seen.setting("sandbox_workspace_write.network_access") == true
	servers, _ := seen.setting("mcp_servers").(table)
	for name := range servers {
		if !slices.Contains(c.Servers, name) {
			c.usersOff = append(c.usersOff, name)
		}
	}
	return c, c.checkGuards(seen)
}

// giveWayTo takes what the requirements allow, where that is as safe. It reports a change.
func (c *confinement) giveWayTo(seen inForce) (changed bool) {
	policies := seen.Requirements.AllowedApprovalPolicies
	// Under "untrusted" even cat needs an approval.
	usable := slices.IndexFunc(policies, func(policy any) bool { return policy != "untrusted" })
	if usable >= 0 && !slices.Contains(policies, "never") {
		c.approval = policies[usable]
		changed = true
	}
	// Codex counts a temp folder as workspace-write. Reading can do without.
	modes := seen.Requirements.AllowedSandboxModes
	if len(modes) > 0 && !slices.Contains(modes, string(WorkspaceWrite)) && !c.Writes {
		c.Temp = ""
		c.Writable = nil
		changed = true
	}
	return changed
}

// checkGuards fails if any guard is not in force.
func (c confinement) checkGuards(seen inForce) error {
	for _, notice := range seen.notices {
		if err := c.checkNotice(notice); err != nil {
			return err
		}
	}
	guards := c.guards()
	for _, key := range slices.Sorted(maps.Keys(guards)) {
		// The administrator's own hooks may run, as long as there is no request for them to approve.
		ownHooks := key == "features.hooks" && seen.Requirements.AllowManagedHooksOnly && c.approval == "never"
		feature, isFeature := strings.CutPrefix(key, "features.")
		if isFeature && seen.Requirements.FeatureRequirements[feature] && !ownHooks {
			return unconfined("its requirements set "+key+" = true", "to let "+key+" be false")
		}
		if value := seen.setting(key); value != nil && toml(value) != toml(guards[key]) && !ownHooks {
			return unconfined("its managed settings have "+key+" = "+brief(toml(value), 200), "to take "+key+" out of managed_config.toml")
		}
	}
	return nil
}

// checkNotice fails if a notice of Codex's says that a guard fell back to another value.
func (c confinement) checkNotice(notice string) error {
	match := regexp.MustCompile("^Configured value for `([^`]+)` is (?:disallowed|overridden)").FindStringSubmatch(notice)
	if match == nil {
		return nil
	}
	// What it fell back to can be a page long.
	said := notice
	if _, details, found := strings.Cut(notice, "Details: "); found {
		said = details
	}
	said = quotable(said)
	key := match[1]
	switch key {
	case "permission_profile", "sandbox_mode":
		if strings.Contains(said, "`sandbox_mode`") {
			return unconfined(said, `to add "workspace-write" to allowed_sandbox_modes`)
		}
		// Codex does not start at all if the list names a profile that no settings file has.
		return unconfined(said, "to add `"+profileName+" = true` to allowed_permission_profiles, with an empty [permissions."+profileName+"] in /etc/codex/config.toml")
	case "approval_policy":
		// Codex 0.160 starts from "never" whatever it is told, and may land on our choice.
		if c.approval == "on-request" && strings.Contains(notice, "required value OnRequest") {
			return nil
		}
		if c.approval != "never" {
			return unconfined(said, `to add "never" to allowed_approval_policies, or `+UpgradeHint)
		}
		return unconfined(said, `to add "never" or "on-request" to allowed_approval_policies`)
	case "approvals_reviewer":
		if c.guards()[key] == nil {
			return nil
		}
		return unconfined(said, `to add "user" to allowed_approvals_reviewers, or "never" to allowed_approval_policies`)
	case "web_search_mode":
		key = "web_search"
	}
	if value, isGuard := c.guards()[key]; isGuard {
		return unconfined(said, "to allow "+key+" = "+toml(value))
	}
	return nil
}

func unconfined(why, request string) error {
	return Errorf(KindUnavailable, "an administrator's requirement keeps Codex from running confined, so it was stopped (%s); ask your administrator %s", why, request)
}
