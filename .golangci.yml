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
        # A room of session/pair may import only the rooms listed for it, and never the front.
        # Package plan joins the rooms before a round, so it may import all but auto.
        plan:
          files: ["${base-path}/session/pair/internal/plan/**"]
          deny: [pkg: pairhelm/session/pair$, pkg: pairhelm/session/pair/internal/auto]
        innermost-rooms:
          files: ["${base-path}/session/pair/internal/{finding,choice,github,reviewcopy}/**", "!$test"]
          deny: [pkg: pairhelm/session/pair]
        sarif:
          files: ["${base-path}/session/pair/internal/sarif/**", "!$test"]
          list-mode: lax
          deny: [pkg: pairhelm/session/pair]
          allow:
            - pairhelm/session/pair/internal/finding
        marker:
          files: ["${base-path}/session/pair/internal/marker/**", "!$test"]
          list-mode: lax
          deny: [pkg: pairhelm/session/pair]
          allow:
            - pairhelm/session/pair/internal/choice
            - pairhelm/session/pair/internal/finding
        scope:
          files: ["${base-path}/session/pair/internal/scope/**", "!$test"]
          list-mode: lax
          deny: [pkg: pairhelm/session/pair]
          allow:
            - pairhelm/session/pair/internal/github
        post:
          files: ["${base-path}/session/pair/internal/post/**", "!$test"]
          list-mode: lax
          deny: [pkg: pairhelm/session/pair]
          allow:
            - pairhelm/session/pair/internal/finding
            - pairhelm/session/pair/internal/github
        withhold:
          files: ["${base-path}/session/pair/internal/withhold/**", "!$test"]
          list-mode: lax
          deny: [pkg: pairhelm/session/pair]
          allow:
            - pairhelm/session/pair/internal/marker
        consent:
          files: ["${base-path}/session/pair/internal/consent/**", "!$test"]
          list-mode: lax
          deny: [pkg: pairhelm/session/pair]
          allow:
            - pairhelm/session/pair/internal/choice
            - pairhelm/session/pair/internal/finding
            - pairhelm/session/pair/internal/marker
            - pairhelm/session/pair/internal/scope
        coverage:
          files: ["${base-path}/session/pair/internal/coverage/**", "!$test"]
          list-mode: lax
          deny: [pkg: pairhelm/session/pair]
          allow:
            - pairhelm/session/pair/internal/withhold
        brief:
          files: ["${base-path}/session/pair/internal/brief/**", "!$test"]
          list-mode: lax
          deny: [pkg: pairhelm/session/pair]
          allow:
            - pairhelm/session/pair/internal/coverage
            - pairhelm/session/pair/internal/finding
        journal:
          files: ["${base-path}/session/pair/internal/journal/**", "!$test"]
          list-mode: lax
          deny: [pkg: pairhelm/session/pair]
          allow:
            - pairhelm/session/pair/internal/consent
            - pairhelm/session/pair/internal/coverage
            - pairhelm/session/pair/internal/finding
            - pairhelm/session/pair/internal/scope
            - pairhelm/session/pair/internal/withhold
        reviewer:
          files: ["${base-path}/session/pair/internal/reviewer/**", "!$test"]
          list-mode: lax
          deny: [pkg: pairhelm/session/pair]
          allow:
            - pairhelm/session/pair/internal/brief
            - pairhelm/session/pair/internal/finding
            - pairhelm/session/pair/internal/reviewcopy
            - pairhelm/session/pair/internal/scope
            - pairhelm/session/pair/internal/withhold
        report:
          files: ["${base-path}/session/pair/internal/report/**", "!$test"]
          list-mode: lax
          deny: [pkg: pairhelm/session/pair]
          allow:
            - pairhelm/session/pair/internal/consent
            - pairhelm/session/pair/internal/coverage
            - pairhelm/session/pair/internal/finding
            - pairhelm/session/pair/internal/journal
            - pairhelm/session/pair/internal/marker
            - pairhelm/session/pair/internal/withhold
        view:
          files: ["${base-path}/session/pair/internal/view/**", "!$test"]
          list-mode: lax
          deny: [pkg: pairhelm/session/pair]
          allow:
            - pairhelm/session/pair/internal/finding
            - pairhelm/session/pair/internal/journal
            - pairhelm/session/pair/internal/scope
        auto:
          files: ["${base-path}/session/pair/internal/auto/**", "!$test"]
          list-mode: lax
          deny: [pkg: pairhelm/session/pair]
          allow:
            - pairhelm/session/pair/internal/consent
            - pairhelm/session/pair/internal/finding
            - pairhelm/session/pair/internal/journal
            - pairhelm/session/pair/internal/marker
            - pairhelm/session/pair/internal/report
            - pairhelm/session/pair/internal/scope
            - pairhelm/session/pair/internal/view
        plain-values:
          files: ["${base-path}/session/pair/internal/{brief,finding}/**", "!$test"]
          deny: [pkg: os, pkg: pairhelm/codex, pkg: pairhelm/session/worktree, pkg: pairhelm/session/config, pkg: pairhelm/session/internal]
        readability:
          files: ["$all", "!$test", "!${base-path}/tools/extract/internal/content/readability.go"]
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
