# The hook runs under each contributor's own standing consent (`pairhelm pair allow`).
# Without that, it says so and lets the commit through.
- id: pairhelm-review
  name: Codex review (pairhelm)
  description: Have Codex review the staged work, read-only. pre-commit builds pairhelm.
  entry: pairhelm review --hook
  language: golang
  pass_filenames: false
  # Without this, a commit that only deletes files is skipped.
  always_run: true
  stages: [pre-commit]
  # Without this, "did not review" would look like a pass.
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: pairhelm-review-system
  name: Codex review (pairhelm)
  description: The same, with the pairhelm that is on the PATH.
  entry: pairhelm review --hook
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  verbose: true
  minimum_pre_commit_version: 3.2.0
