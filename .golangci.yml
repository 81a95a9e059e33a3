version: "2"
linters:
  enable: [bodyclose, depguard, errorlint, misspell, revive, unconvert]
  settings:
    # Imports point one way: cmd → ui → tools → session → codex.
    depguard:
      rules:
        codex:
          files: ["${base-path}/codex/**"]
          deny: [pkg: pairhelm/session, pkg: pairhelm/tools, pkg: pairhelm/ui, pkg: pairhelm/cmd, pkg: github.com/charmbracelet]
        session:
          files: ["${base-path}/session/**"]
          deny: [pkg: pairhelm/tools, pkg: pairhelm/ui, pkg: pairhelm/cmd, pkg: github.com/charmbracelet]
        tools:
          files: ["${base-path}/tools/**"]
          deny: [pkg: pairhelm/ui, pkg: pairhelm/cmd, pkg: github.com/charmbracelet]
        ui:
          files: ["${base-path}/ui/**"]
          deny: [pkg: pairhelm/cmd]
        readability:
          files: ["$all", "!$test", "!${base-path}/tools/extract/readability.go"]
          deny:
            - pkg: github.com/go-shiori/go-readability
              desc: it is deprecated, so one file alone imports it
    staticcheck:
      checks: [all, -QF*]
    revive:
      rules: [name: package-comments, name: exported, name: error-strings, name: indent-error-flow, name: var-naming]
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
