#!/bin/sh
# Stands for git in a task. In a repository whose own settings or files are hidden, it has git
# use the stand-ins that lie beside this folder. Anywhere else it changes nothing.
here=${0%/*}/..
folder=. option= verb=
for word; do
	case $option:$word in
	-C:/*) folder=$word option= ;;
	-C:*) folder=$folder/$word option= ;;
	-*:*) option= ;;
	:-C | :-c | :--namespace | :--work-tree | :--config-env) option=$word ;;
	:--git-dir*) break ;;
	:-*) ;;
	*) verb=$word; break ;;
	esac
done

# A hook or an alias may start this again, in another repository.
case $GIT_COMMON_DIR in "$here"/*) unset GIT_COMMON_DIR ;; esac
case $GIT_INDEX_FILE in "$here"/*) unset GIT_INDEX_FILE ;; esac

case $GIT_DIR:$verb in
: | :init | :clone | ?*:*) ;;
*)
	top=$(
		CDPATH= cd -P -- "$folder" 2>/dev/null || exit
		until [ -f .git ] || [ -f .git/HEAD ] || { [ -f HEAD ] && [ -d objects ]; } || [ "$PWD" = / ]; do cd -P ..; done
		pwd -P
	)
	for repository in "$here"/repository-*; do
		[ "$(cat "$repository/top")" = "$top" ] || continue
		[ -d "$repository/common" ] && export GIT_COMMON_DIR="$repository/common"
		[ -f "$repository/index" ] && export GIT_INDEX_FILE="${GIT_INDEX_FILE:-$repository/index}"
	done
	;;
esac
exec "$(cat "$here/program")" "$@"
