package sandbox

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"pairhelm/codex/redact"
)

// buildVariableNames say how to build, and where tools are. Those of toolchain managers are in managers.
const buildVariableNames = `CI TERM LANGUAGE XDG_CACHE_HOME XDG_DATA_HOME SOURCE_DATE_EPOCH
	HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy
	SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE
	CC CXX AR CFLAGS CXXFLAGS CPPFLAGS LDFLAGS MAKEFLAGS CPATH LIBRARY_PATH LD_LIBRARY_PATH PKG_CONFIG_PATH CMAKE_PREFIX_PATH
	SDKROOT DEVELOPER_DIR MACOSX_DEPLOYMENT_TARGET NIX_CC NIX_CFLAGS_COMPILE NIX_LDFLAGS NIX_*_WRAPPER_TARGET_*
	GOROOT GOBIN GOOS GOARCH GOAMD64 GOARM GO111MODULE GOWORK GOTOOLCHAIN GOEXPERIMENT GODEBUG CGO_ENABLED CGO_*FLAGS
	RUSTFLAGS RUSTDOCFLAGS RUSTUP_TOOLCHAIN RUST_BACKTRACE CARGO_TARGET_DIR CARGO_INCREMENTAL CARGO_NET_OFFLINE CARGO_BUILD_JOBS
	NODE_ENV NODE_OPTIONS NODE_PATH
	VIRTUAL_ENV CONDA_PREFIX PYTHONPATH PYTHONHOME PYTHONDONTWRITEBYTECODE PYTHONHASHSEED PYTHONUTF8
	PYENV_VERSION RBENV_VERSION NODENV_VERSION GOENV_VERSION ASDF_DIR ASDF_*_VERSION
	GEM_PATH BUNDLE_PATH BUNDLE_GEMFILE RUBYOPT CLASSPATH ANDROID_HOME ANDROID_SDK_ROOT`

// buildVariables are those of this process that builds need, less any that holds a secret,
// such as a proxy's URL with a password.
func buildVariables() []string {
	patterns := strings.Fields(buildVariableNames)
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		isForBuilds := slices.ContainsFunc(patterns, func(pattern string) bool {
			matched, _ := path.Match(pattern, name)
			return matched
		})
		return !isForBuilds || hasSecret(name, value)
	})
}

func hasSecret(name, value string) bool {
	hasLogin := strings.Contains(strings.ToUpper(name), "PROXY") && strings.Contains(value, "@")
	return hasLogin || regexp.MustCompile(`://[^/\s]+@`).MatchString(value) || redact.Text(value) != value
}

// variablesNamed are those that the user lets tasks have, whatever they hold.
func variablesNamed(names []string) (variables []string) {
	for _, name := range names {
		if value, isSet := os.LookupEnv(name); isSet {
			variables = append(variables, name+"="+value)
		}
	}
	return variables
}
