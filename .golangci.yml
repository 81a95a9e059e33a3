version: "2"
linters:
  enable: [bodyclose, depguard, errorlint, forbidigo, misspell, revive, unconvert]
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
        # Tasks, patches and undo know nothing of reviews.
        beside-pair:
          files: ["${base-path}/session/**", "!${base-path}/session/pair/**"]
          deny: [pkg: pairhelm/session/pair]
        # The round joins its parts, so none of them imports it. A fix uses the round.
        parts-of-pair:
          files: ["${base-path}/session/pair/*/**", "!${base-path}/session/pair/fix/**", "!$test"]
          deny: [pkg: pairhelm/session/pair$]
        styles:
          files: ["$all"]
          deny:
            - pkg: github.com/alecthomas/chroma/v2/styles
              desc: it parses every style when the program starts
        readability:
          files: ["$all", "!$test", "!${base-path}/tools/extract/content/readability.go"]
          deny:
            - pkg: github.com/go-shiori/go-readability
              desc: it is deprecated, so one file alone imports it
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^codex\.Runner\.Run$
          msg: only package sandbox starts Codex, so that every prompt is masked and every run confined
    staticcheck:
      checks: [all, -QF*]
    revive:
      rules: [name: package-comments, name: exported, name: error-strings, name: indent-error-flow, name: var-naming]
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: ^(codex/|session/sandbox/|.*_test\.go$)
        linters: [forbidigo]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
