#!/usr/bin/env bash
# Takes the last commit as a stranger would, without cgo: from a module zip, from
# a git URL and from the archive of make dist. Each must draw the same model alike.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh

install_packages "${render_packages[@]}" git
install_wgpu
go mod download

export CGO_ENABLED=0
clone=$PWD
module=$(go list -m)
version=v0.0.1
downloads=$(go env GOMODCACHE)/cache/download
work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
cp model/stl/testdata/fin.stl "$work"

publish_zip() {
	local folder=$work/proxy/$module/@v
	mkdir -p "$folder"
	git archive --prefix="$module@$version/" -o "$folder/$version.zip" HEAD
	git show HEAD:go.mod >"$folder/$version.mod"
	echo "{\"Version\": \"$version\"}" >"$folder/$version.info"
}

publish_git() {
	git init -q --bare "$work/origin.git"
	git -C "$work/origin.git" fetch -q --depth 1 "file://$clone" "HEAD:refs/tags/$version"
	git config --file "$work/gitconfig" "url.file://$work/origin.git.insteadOf" "https://$module"
}

# build_from builds examples/portrait in a module of its own, and has it draw NAME.png.
build_from() (
	mkdir "$work/$1"
	git show HEAD:examples/portrait/main.go >"$work/$1/main.go"
	cd "$work/$1"
	export GOMODCACHE=$work/modules GOPROXY=file://$work/proxy,file://$downloads GOSUMDB=off GOFLAGS=-mod=mod
	go mod init stranger 2>/dev/null
	go mod edit -require "$module@$version"
	# The modules' folder is new each run, and its path would otherwise add a copy of each to the build cache.
	go build -trimpath
	./stranger ../fin.stl "../$1.png"
	# The next must fetch it anew.
	chmod -R u+w "$GOMODCACHE"
	rm -rf "$GOMODCACHE/${module:?}@$version" "$GOMODCACHE/cache/download/$module"
)

publish_zip
build_from zip
rm -r "$work/proxy"
publish_git
GONOPROXY=$module GIT_CONFIG_GLOBAL=$work/gitconfig build_from git
go run ./examples/portrait "$work/fin.stl" "$work/clone.png"
cmp "$work/clone.png" "$work/zip.png"
cmp "$work/clone.png" "$work/git.png"

scripts/dist.sh "$work"
go run ./cmd/diorama render "$work/fin.stl" -o "$work/clone.png"
cd "$work"
tar -xzf diorama-*.tar.gz
test -s diorama-*/licences/wgpu-native/LICENSE.MIT
# With no cache and no variables, the only library is the one beside it.
env -i HOME="$work" diorama-*/diorama render fin.stl -o archive.png
cmp clone.png archive.png
say "a module zip, a git URL and the archive all draw what the clone does"
