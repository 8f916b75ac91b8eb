#!/usr/bin/env bash
# Fails if the API has changed incompatibly, or if api/ does not describe it.
# With --write, records compatible changes there.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh

export CGO_ENABLED=0 LC_ALL=C
module=$(go list -m)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

apidiff() { go run golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5 -m "$@"; }

# declarations prints what go doc does for the public packages, without the comments.
# Packages arbiter and backend are the engine's inside.
declarations() {
	local package
	go list -f '{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}' ./... | grep -vE "/internal(/|$)|^$module/(arbiter|backend)(/|$)" | while read -r package; do
		echo "package $package"
		go doc -all "$package" | sed -E '1,/^(CONSTANTS|VARIABLES|FUNCTIONS|TYPES)$/d; /^([A-Z]+$|    )/d; s,(^|\s)//.*,,; s/ +/ /g; s/\s+$//; /^$/d'
		echo
	done
}

# flags prints a line for a command, each of its flags, and so on for its subcommands.
flags() {
	local help subcommand
	help=$("$work/$1" "${@:2}" --help)
	echo "$*"
	sed -nE 's/^  (-., |    )(--[a-z-]+).*/\1\2/p' <<<"$help" | grep -oE -- '-[a-z-]+' | sed "s/^/$* /"
	for subcommand in $(sed -nE "/^Commands:/,\$s/^  (${*:2}${2:+ }[a-z]+).*/\1/p" <<<"$help" | awk '{print $NF}' | uniq); do
		flags "$@" "$subcommand"
	done
}

# record_types leaves out what programs must not import, so apidiff never compares it.
record_types() {
	install_packages zip
	GOFLAGS=-trimpath apidiff -w "$work/types.zip" "$module"
	zip -qd "$work/types.zip" '*/internal/*' "$module/"{arbiter,backend,cmd/,examples/,bench}'*'
	mv "$work/types.zip" api/
}

# refuse stops if its second argument lists anything.
refuse() {
	[[ -n $2 ]] || return 0
	say "$1"
	echo "$2" >&2
	exit 1
}

go build -o "$work" ./cmd/...
declarations >"$work/declarations.txt"
{ flags diorama && flags demo; } | sort -u >"$work/flags.txt"

# apidiff exits with 0 whatever it finds.
broken=$(apidiff -incompatible api/types.zip "$module" 2>"$work/log") || refuse "apidiff failed:" "$(cat "$work/log")"
refuse "these changes would break programs:" "$broken"
refuse "these commands and flags must keep working:" "$(comm -23 api/flags.txt "$work/flags.txt")"

if [[ ${1:-} == --write ]]; then
	cmp -s api/declarations.txt "$work/declarations.txt" || record_types
	cp "$work"/*.txt api/
else
	refuse "the API has changed compatibly; make api records that:" "$(diff api/declarations.txt "$work"; diff api/flags.txt "$work")"
fi
