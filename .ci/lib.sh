# What the scripts in this folder share. They source it from the repository's root.

# need PROGRAM PACKAGE installs a Debian package if its program is missing.
need() {
	command -v "$1" >/dev/null && return
	if ! command -v apt-get >/dev/null; then
		echo "$1 is missing; install $2" >&2
		exit 1
	fi
	sudo=
	[ "$(id -u)" = 0 ] || sudo=sudo
	$sudo apt-get update -qq
	$sudo apt-get install -y -qq "$2" >/dev/null
}

# use_hosts puts Pi, Codex, their Node.js and the extension's checkers on the PATH.
use_hosts() {
	need tmux tmux
	need npm npm
	hosts=${PAIRHELM_HOSTS:-$PWD/.ci/hosts}
	if ! cmp -s "$hosts/package.json" "$hosts/node_modules/.installed"; then
		(cd "$hosts" && npm install --no-audit --no-fund --no-package-lock --loglevel=error && cp package.json node_modules/.installed)
	fi
	export PATH="$hosts/node_modules/.bin:$PATH" PAIRHELM_HOST_TESTS=1
}
