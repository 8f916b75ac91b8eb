#!/usr/bin/env bash
# Draws the manual's pictures into docs/. Arguments name some; with none, it draws all.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh

export CGO_ENABLED=0
root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# publish makes docs/NAME.jpg of a PNG, at a quality from 2, the best, to 31.
publish() { ffmpeg -v error -y -i "$2" -q:v "$3" -bitexact "docs/$1.jpg"; }

# draw takes a name, a quality, and a program with its arguments.
draw() {
	go run "${@:3}" --software -o "$work/$1.png"
	publish "$1" "$work/$1.png" "$2"
}

# sheet takes a name, the columns and rows, and for each picture a model of the corpus with its flags.
sheet() {
	local name=$1 grid=$2 n=0 each
	for each in "${@:3}"; do
		read -ra words <<<"$each"
		go run ./cmd/diorama render "${DIORAMA_CORPUS:?it must name the folder of real models}/${words[0]}" "${words[@]:1}" -o "$work/$name$((n++)).png"
	done
	ffmpeg -v error -y -i "$work/$name%d.png" -vf "tile=$grid" -frames:v 1 "$work/$name.png"
	publish "$name" "$work/$name.png" 3
}

# follow_tutorial makes the module that a reader of docs/tutorial.md ends with.
follow_tutorial() (
	[[ -d $work/harbour ]] && return
	mkdir "$work/harbour"
	cd "$work/harbour"
	# A block goes in the file that the text before it names, and otherwise in newScene.
	awk '
		/^```$/ { out = ""; next }
		/^```(go|obj)$/ { out = named ? named : "additions"; named = ""; next }
		out { print > out; next }
		match($0, /Save (it|this) as `[^`]+`/) { split(substr($0, RSTART), parts, "`"); named = parts[2] }
	' "$root/docs/tutorial.md"
	awk '/return scene, nil/ { while ((getline line < "additions") > 0) print line } 1' main.go >main.new
	mv main.new main.go
	go mod init harbour
	go mod edit -replace "github.com/diorama3d/diorama=$root"
	go mod tidy
)

picture() {
	case $1 in
	city) draw city 8 ./cmd/demo city --size 1024x576 --frames 4 --fps 2 ;;
	lights) draw lights 4 ./cmd/demo lights --size 960x540 ;;
	planet) draw planet 4 ./cmd/demo planet --size 960x540 ;;
	terrain) draw terrain 4 ./cmd/demo terrain --size 960x540 ;;
	dashboard) draw dashboard 6 ./examples/dashboard --size 960x540 --frames 4 ;;
	showroom) draw showroom 3 ./examples/showroom --size 1120x480 ;;
	veils) draw veils 4 ./examples/veils --size 960x380 ;;
	plume) draw plume 4 ./examples/plume --size 960x540 ;;
	recipes) go test ./internal/manual -run TestEveryRecipeDrawsItsPicture -redraw ;;
	gallery)
		local white="--size 560x480 --background 255,255,255"
		sheet gallery 2x2 models/gltf/{ToyCar/ToyCar,FlightHelmet/FlightHelmet,WaterBottle/WaterBottle}".gltf $white" "materials/models/SheenChair/SheenChair.gltf $white"
		;;
	studio) sheet studio 3x1 "models/stl/idler_riser.STL --size 380x380 "{--plain,,"--background 255,255,255"} ;;
	occlusion) sheet occlusion 2x1 "models/ply/cycloidal.ply --size 480x400 --background 255,255,255 "{"--no-occlusion --no-soft-shadows",} ;;
	variants) sheet variants 2x1 "materials/models/SheenChair/SheenChair.gltf --size 480x400 --environment sky --variant "{0,1} ;;
	tutorial)
		follow_tutorial
		go test -C "$work/harbour" -dioramatest.update
		publish tutorial "$work/harbour/testdata/harbour.png" 3
		;;
	inspector)
		follow_tutorial
		cp -r "$work/harbour" "$work/inspected"
		sed -i.old 's/inspector.Attach(scene)/&.SetShown(true); for e := range scene.Subtree(boat) { &.Select(e) }/' "$work/inspected/panel.go"
		draw inspector 3 -C "$work/inspected" . --size 1120x630 --frames 20
		;;
	*)
		say "there is no picture called $1"
		return 1
		;;
	esac
}

(($#)) || set -- city lights planet terrain dashboard showroom veils plume recipes gallery studio occlusion variants tutorial inspector
install_packages "${render_packages[@]}" ffmpeg
install_wgpu
for name in "$@"; do
	say "drawing docs/$name.jpg"
	picture "$name"
done
