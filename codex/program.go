package codex

import (
	"context"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// Locate finds the program.
func (r Runner) Locate() (string, error) {
	path, err := exec.LookPath(r.Program)
	if err != nil {
		return "", Errorf(KindMissing, "Codex was not found (as %q); %s, or set PAIRHELM_CODEX to its path", r.Program, InstallHint)
	}
	return filepath.Abs(path)
}

// executable is the file to start. It goes past npm's launcher, which needs node on the
// PATH, and a desktop app's PATH often lacks that.
func (r Runner) executable() (string, error) {
	program, err := r.Locate()
	if err != nil {
		return "", err
	}
	launcher, isNPM := strings.CutSuffix(realPath(program), "/bin/codex.js")
	if !isNPM {
		return program, nil
	}
	arch, triple := "x64", "x86_64"
	if runtime.GOARCH == "arm64" {
		arch, triple = "arm64", "aarch64"
	}
	if runtime.GOOS == "darwin" {
		triple += "-apple-darwin"
	} else {
		triple += "-unknown-linux-musl"
	}
	// The native package lies inside the launcher's, or beside it.
	for _, scope := range []string{filepath.Join(launcher, "node_modules", "@openai"), filepath.Dir(launcher)} {
		native := filepath.Join(scope, "codex-"+runtime.GOOS+"-"+arch, "vendor", triple, "bin", "codex")
		if exists(native) {
			return realPath(native), nil
		}
	}
	return program, nil
}

// installation is what the sandbox must read in order to start Codex's helpers.
func (r Runner) installation(ctx context.Context, program string) string {
	program = realPath(program)
	if bundleOf(program) == program && runtime.GOOS == "linux" {
		// A wrapper or a version manager's shim hides the program, which is the first process
		// in its own sandbox.
		out, _ := r.query(ctx, "sandbox", "--permission-profile", ":read-only", "--", "readlink", "/proc/1/exe")
		if native := strings.TrimSpace(string(out)); filepath.IsAbs(native) && strings.HasPrefix(filepath.Base(native), "codex") {
			program = native
		}
	}
	return bundleOf(program)
}

// bundleOf gives the folder that a Codex was installed as, or the program if it stands alone.
func bundleOf(program string) string {
	if bundle := filepath.Dir(filepath.Dir(program)); exists(filepath.Join(bundle, "codex-package.json")) {
		return bundle
	}
	return program
}
