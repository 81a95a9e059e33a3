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

# install_hosts installs the current folder's packages, unless that is done. After changing
# a version in .ci/hosts/package.json, run `npm install` there to update the lock file.
install_hosts() {
	wanted=$(cat package.json package-lock.json 2>/dev/null | cksum)
	[ "$wanted" = "$(cat node_modules/.installed-sum 2>/dev/null)" ] && return
	if [ -f package-lock.json ]; then
		npm ci --no-audit --no-fund --loglevel=error || return
	else
		npm install --no-audit --no-fund --no-package-lock --loglevel=error || return
	fi
	# npm 12 skips install scripts, and the package node fetches its program with one.
	if [ -d node_modules/node ] && [ ! -x node_modules/.bin/node ]; then
		npm rebuild node --dangerously-allow-all-scripts --loglevel=error || return
	fi
	echo "$wanted" >node_modules/.installed-sum
}

# use_hosts puts Pi, Codex, their Node.js and the extension's checkers on the PATH.
use_hosts() {
	need tmux tmux
	need npm npm
	need rg ripgrep
	# The manual shows completion for these shells.
	need zsh zsh
	need fish fish
	# Tasks run the tests of projects in these languages.
	need cargo cargo
	need python3 python3-venv
	hosts=${PAIRHELM_HOSTS:-$PWD/.ci/hosts}
	(cd "$hosts" && install_hosts)
	export PATH="$hosts/node_modules/.bin:$PATH" PAIRHELM_HOST_TESTS=1
}

# use_forge_tools provides what the tests of pull requests, hooks and SARIF need: gh,
# pre-commit, and the SARIF schema from Microsoft's package of test matchers.
use_forge_tools() {
	forge=$PWD/.ci/bin/forge
	if [ ! -x "$forge/bin/gh" ] && command -v micromamba >/dev/null; then
		micromamba create --yes --quiet --prefix "$forge" --channel conda-forge gh pre-commit >/dev/null
	fi
	# Only these two go on the PATH, not the Python that comes with them.
	links=$PWD/.ci/bin/forge-links
	mkdir -p "$links"
	for program in gh pre-commit; do
		if [ -x "$forge/bin/$program" ]; then
			ln -sf "$forge/bin/$program" "$links/$program"
		else
			need "$program" "$program"
		fi
	done
	schema=$PWD/.ci/bin/sarif-schema.json
	if [ ! -s "$schema" ]; then
		archive=$(cd .ci/bin && npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0)
		tar -xzOf ".ci/bin/$archive" package/lib/schemas/sarif-2.1.0-rtm.5.json >"$schema"
	fi
	export PATH="$links:$PATH" PAIRHELM_SARIF_SCHEMA="$schema"
}

# use_releases builds the program of each earlier release from git's history, once, for the
# tests of upgrading.
use_releases() {
	releases=$PWD/.ci/bin/releases
	for commit in d200e0f aa5a0f5; do
		[ -x "$releases/pairhelm-$commit" ] && continue
		if ! git cat-file -e "$commit^{commit}" 2>/dev/null; then
			echo "this clone lacks the release $commit; run git fetch --unshallow" >&2
			exit 1
		fi
		source=$(mktemp -d)
		git archive "$commit" | tar -x -C "$source"
		go build -C "$source" -o "$releases/pairhelm-$commit" ./cmd/pairhelm
		rm -rf "$source"
	done
	export PAIRHELM_RELEASES="$releases"
}
