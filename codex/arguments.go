package codex

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// arguments builds the command line. Every safety setting is given on every turn,
// since a resumed thread takes what it is not told from the user's configuration.
func (r Runner) arguments(ctx context.Context, program string, req Request, schemaPath string, summaries bool) ([]string, error) {
	// A user's allow rule lets a command out of any sandbox.
	args := []string{"exec", "--json", "--skip-git-repo-check", "--ignore-rules"}
	if req.Confine == nil {
		// With a confinement this flag would silently override the profile.
		args = append(args, "--sandbox", string(cmp.Or(req.Sandbox, ReadOnly)))
	} else {
		// A resumed thread would stay in the folder where it began.
		args = append(args, "-C", realPath("", req.Dir))
	}
	settings, err := r.safetySettings(ctx, program, req)
	if err != nil {
		return nil, err
	}
	if summaries {
		// They are the only sign of life while a model thinks.
		settings = append(settings, `model_reasoning_summary="auto"`)
	}
	if req.Effort != "" {
		settings = append(settings, "model_reasoning_effort="+toml(req.Effort))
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
	return append(args, "-"), nil
}

// safetySettings keep a run to what the request allows.
func (r Runner) safetySettings(ctx context.Context, program string, req Request) ([]string, error) {
	search := `web_search="disabled"`
	if req.WebSearch {
		search = `web_search="live"`
	}
	settings := []string{`approval_policy="never"`, "features.unbounded_connection_retries=false", search}
	if req.Confine == nil && cmp.Or(req.Sandbox, ReadOnly) != ReadOnly {
		return append(settings, withoutProjectSettings(req.Dir)...), nil
	}
	settings = append(settings, readOnlySettings()...)
	if req.Confine != nil {
		settings = append(settings, withoutProjectSettings(req.Dir)...)
	}
	// The servers that Codex knows depend on the settings so far.
	servers, err := r.withoutServers(ctx, req.Dir, settings)
	if err != nil {
		return nil, err
	}
	settings = append(settings, servers...)
	if req.Confine != nil {
		settings = append(settings, req.Confine.settings(r.installation(ctx, program, *req.Confine), req.Dir)...)
		settings = append(settings, withoutSkills(req.Prompt)...)
	}
	if req.Sealed {
		settings = append(settings, "features.shell_tool=false", "features.view_image=false", "features.goals=false",
			"tools.experimental_request_user_input.enabled=false")
	}
	return settings, nil
}

func overrides(settings []string) (args []string) {
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	return args
}

// readOnlySettings stop what runs outside the sandbox, and hide secret variables.
func readOnlySettings() []string {
	return []string{
		"features.hooks=false", "notify=[]", "agents.enabled=false", "features.plugins=false", "features.apps=false",
		"features.image_generation=false", "shell_environment_policy.ignore_default_excludes=false",
	}
}

// withoutServers switches off the MCP servers, which Codex can do only by name.
func (r Runner) withoutServers(ctx context.Context, dir string, settings []string) ([]string, error) {
	var servers []struct{ Name string }
	if err := r.queryJSON(ctx, dir, &servers, append(overrides(settings), "mcp", "list", "--json")...); err != nil {
		return nil, err
	}
	if len(servers) == 0 {
		return nil, nil
	}
	off := make([]string, len(servers))
	for i, server := range servers {
		off[i] = toml(server.Name) + "={enabled=false}"
	}
	return []string{"mcp_servers={" + strings.Join(off, ",") + "}"}, nil
}

// withoutProjectSettings distrusts each folder from dir to the top of its repository that has
// Codex settings. They could widen the sandbox, and an earlier task may have written them.
func withoutProjectSettings(dir string) []string {
	var off []string
	dir, _ = filepath.EvalSymlinks(dir)
	own, _ := filepath.EvalSymlinks(home())
	for top := false; !top; dir = filepath.Dir(dir) {
		if folder, _ := filepath.EvalSymlinks(filepath.Join(dir, ".codex")); folder != "" && folder != own && exists(filepath.Join(folder, "config.toml")) {
			off = append(off, toml(dir)+`={trust_level="untrusted"}`)
		}
		top = dir == filepath.Dir(dir) || exists(filepath.Join(dir, ".git", "HEAD"))
	}
	if off == nil {
		return nil
	}
	return []string{"projects={" + strings.Join(off, ",") + "}"}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// withoutSkills also switches off each skill that the prompt seems to mention, because
// a $name in a page or in code would load it.
func withoutSkills(prompt string) []string {
	off := map[string]bool{}
	for _, mention := range regexp.MustCompile(`\$[A-Za-z0-9_:-]+`).FindAllString(prompt, -1) {
		off["{name="+toml(mention[1:])+",enabled=false}"] = true
	}
	// A link such as [$any](path) loads the skill at that path, whatever its name.
	for _, link := range regexp.MustCompile(`\[\$[\w:-]+\]\s*\(([^)]*)\)`).FindAllStringSubmatch(prompt, -1) {
		if path := strings.TrimPrefix(strings.TrimSpace(link[1]), "skill://"); filepath.IsAbs(path) {
			off["{path="+toml(path)+",enabled=false}"] = true
		}
	}
	return []string{
		"skills.include_instructions=false", "project_doc_max_bytes=0", "features.memories=false",
		"skills.config=[" + strings.Join(slices.Sorted(maps.Keys(off)), ",") + "]",
	}
}

// toml quotes a string. Go's own quoting has escapes that TOML lacks.
func toml(text string) string {
	var b strings.Builder
	for _, r := range text {
		if r < ' ' || r == 0x7f || r == '"' || r == '\\' {
			fmt.Fprintf(&b, `\u%04X`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}
