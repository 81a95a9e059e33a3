package codex

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// confinement is an access as this machine's Codex is to be told it. All of it is given on
// every turn, since a resumed thread takes what it is not told from the user's settings.
type confinement struct {
	Access
	webSearch bool
	approval  any // A policy under which commands run, and nobody is there to let one out.
	network   bool
	usersOff  []string // The user's MCP servers to switch off, which Codex can do only by name.
}

// arguments builds the command line of a turn.
func (c confinement) arguments(req Request, schemaPath string, summaries bool) []string {
	// A user's allow rule lets a command out of any sandbox. Without -C, a resumed thread
	// would stay in the folder where it began.
	args := []string{"exec", "--json", "--skip-git-repo-check", "--ignore-rules", "-C", c.Dir}
	settings := c.settings()
	if c.Everything {
		args = append(args, "--sandbox", string(FullAccess))
	} else {
		settings["skills.config"] = withoutSkills(req.Prompt)
	}
	if summaries {
		// They are the only sign of life while a model thinks.
		settings["model_reasoning_summary"] = "auto"
	}
	if req.Effort != "" {
		settings["model_reasoning_effort"] = req.Effort
	}
	if req.Model != "" {
		args = append(args, "--model", req.Model)
	}
	if schemaPath != "" {
		args = append(args, "--output-schema", schemaPath)
	}
	args = append(args, overrides(settings)...)
	switch {
	case req.Thread != "":
		args = append(args, "resume", req.Thread)
	case !req.Keep:
		args = append(args, "--ephemeral")
	}
	return append(args, "-")
}

// guards are the settings without which a run could reach more than its access. If an
// administrator overrules one, nothing runs.
func (c confinement) guards() table {
	guards := table{"approval_policy": c.approval}
	if !c.webSearch {
		guards["web_search"] = "disabled"
	}
	if c.Everything {
		return guards
	}
	if c.approval != "never" {
		// In `codex exec` there is no user, so every request is refused. A model would grant some.
		guards["approvals_reviewer"] = "user"
	}
	maps.Copy(guards, table{
		"default_permissions":                   profileName,
		"shell_environment_policy.include_only": list(c.variableNames()),
		"features.shell_snapshot":               false,
		// These run or read outside the sandbox.
		"features.hooks":            false,
		"features.plugins":          false,
		"features.apps":             false,
		"features.image_generation": false,
		"features.memories":         false,
		"agents.enabled":            false,
		"notify":                    []any{},
	})
	return guards
}

// settings are the guards, and what else the access takes.
func (c confinement) settings() table {
	settings := table{"web_search": "live", "features.unbounded_connection_retries": false}
	maps.Copy(settings, c.guards())
	if distrusted := withoutProjectSettings(c.Dir); len(distrusted) > 0 {
		settings["projects"] = distrusted
	}
	if c.Everything {
		return settings
	}
	profile := c.profile()
	if c.network {
		profile["network"] = table{"enabled": true}
	}
	maps.Copy(settings, table{
		"permissions." + profileName:  profile,
		"skills.include_instructions": false,
		// A login shell resets PATH, and so loses Codex's rg and the user's toolchains.
		"allow_login_shell": false,
		// The guard's list alone decides.
		"shell_environment_policy.inherit":                 "all",
		"shell_environment_policy.ignore_default_excludes": true,
	})
	if len(c.usersOff) > 0 {
		off := table{}
		for _, name := range c.usersOff {
			off[name] = table{"enabled": false}
		}
		settings["mcp_servers"] = off
	}
	if c.Temp != "" {
		settings["shell_environment_policy.set.TMPDIR"] = c.Temp
		// This is where zsh keeps its here-documents.
		settings["shell_environment_policy.set.TMPPREFIX"] = filepath.Join(c.Temp, "zsh")
	}
	if !c.AgentsFiles {
		settings["project_doc_max_bytes"] = 0
	}
	if c.NoShell {
		for _, key := range []string{"features.shell_tool", "features.view_image", "features.goals", "tools.experimental_request_user_input.enabled"} {
			settings[key] = false
		}
	}
	return settings
}

// withoutProjectSettings distrusts each folder from dir to the top of its repository that has
// Codex settings. They could widen the sandbox, and an earlier task may have written them.
func withoutProjectSettings(dir string) table {
	distrusted := table{}
	own := realPath(Home())
	for top := false; !top; dir = filepath.Dir(dir) {
		if folder := realPath(filepath.Join(dir, ".codex")); folder != own && exists(filepath.Join(folder, "config.toml")) {
			distrusted[dir] = table{"trust_level": "untrusted"}
		}
		top = dir == filepath.Dir(dir) || exists(filepath.Join(dir, ".git", "HEAD"))
	}
	return distrusted
}

// withoutSkills switches off each skill that the prompt seems to mention, because a $name
// in a page or in code would load it.
func withoutSkills(prompt string) []any {
	var off []any
	mentions := regexp.MustCompile(`\$[A-Za-z0-9_:-]+`).FindAllString(prompt, -1)
	slices.Sort(mentions)
	for _, mention := range slices.Compact(mentions) {
		off = append(off, table{"name": mention[1:], "enabled": false})
	}
	// A link such as [$any](path) loads the skill at that path, whatever its name.
	for _, link := range regexp.MustCompile(`\[\$[\w:-]+\]\s*\(([^)]*)\)`).FindAllStringSubmatch(prompt, -1) {
		if path := strings.TrimPrefix(strings.TrimSpace(link[1]), "skill://"); filepath.IsAbs(path) {
			off = append(off, table{"path": path, "enabled": false})
		}
	}
	return off
}
