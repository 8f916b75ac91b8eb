#!/usr/bin/env bash
# Runs the quick tier of tests, or with --slow the slow one. Between them they run every test.
# Other arguments are passed to go test.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh

# Long runs, which only the slow tier has.
long=(
	TestAFeatureCanBeAddedAsTheArchitectureSays
	TestEveryRecipeDrawsItsPicture
	TestEverySceneIsTheSameOnAWallAndInAReplay
	TestSoakOfEveryScene
	TestAFrameLongAfterItsSnapshotIsAsItWas
	TestAFieldOfModelsIsSimplifiedAtLittleCostToItsPicture
	TestEveryKindOfChangeReachesNodesThatJoinEarlyAndLate
	TestAnyFrameIsAsItWasInWhateverOrder
	TestKeptMapsGiveThePicturesOfFreshOnes
)

# The quick tier runs these packages a second time, under the race detector: the scheduler, the
# stages of a frame, and what crosses between goroutines. None needs SDL, which is slow to build.
concurrent=(
	. ./jobs ./frontend ./arbiter ./backend ./extension ./internal/gpu
	./cluster/internal/link ./model/internal/stream ./test/scenes
)

# These never run under the race detector, so only the quick tier has them. They take smaller
# tests' paths on much more data, which the detector makes many times slower.
large=(
	TestAgainstReference
	TestRenderFramesTheModel
	TestCorpus
	TestTheCorpusGoesOutAndBack
	TestEveryFormatReadsTheSamePacked
	TestRandomModelsKeepTheirShapeAndMotion
	TestDamageIsNearlyAlwaysFound
	TestGeneratedTangentsAreThoseThatExportersWrite
	TestPlayedClipsMatchTheReference
	TestTrailsRunsOnInBoundedMemory
	TestMemoryStaysWithinItsBudget
	TestTenTimesTheFramesMakeAboutTenTimesTheFile
	TestSteadyFramesAllocateLittleAndTheLineHasEveryFigure
	TestAWideRadianceFileIsAveragedDown
	TestCommandsParse
)

# any_of prints a pattern that matches these tests and no others.
any_of() { local IFS='|' && echo "^($*)\$"; }

# Each package's tests run in its own folder, so the path must be absolute.
if [[ -n ${DIORAMA_CORPUS:-} ]]; then
	if [[ ! -d $DIORAMA_CORPUS ]]; then
		say "DIORAMA_CORPUS is not a folder: $DIORAMA_CORPUS"
		exit 1
	fi
	DIORAMA_CORPUS=$(CDPATH='' cd -- "$DIORAMA_CORPUS" && pwd)
fi

# A test that is renamed would otherwise drop out of its list unnoticed.
for name in "${long[@]}" "${large[@]}"; do
	grep -rqF --include='*_test.go' "func $name(" . || {
		say "scripts/test.sh lists $name, and there is no such test"
		exit 1
	}
done

install_packages "${render_packages[@]}" "${window_packages[@]}" "${test_packages[@]}"
provide_nats_server
install_wgpu
# The race detector would otherwise wait a second at the end of each package.
export GORACE="atexit_sleep_ms=0 ${GORACE:-}"

# make lint runs go vet. Many tests wait for other processes, so one more package runs than
# there are cores.
run() { go test -vet=off -p $(($(getconf _NPROCESSORS_ONLN) + 1)) -timeout 30m "$@"; }

if [[ ${1:-} == --slow ]]; then
	announce_sdl_build -race
	run -race -skip "$(any_of "${large[@]}")" "${@:2}" ./...
	CGO_ENABLED=0 run -run WithoutCgo "${@:2}" ./window
else
	announce_sdl_build
	status=0
	run -skip "$(any_of "${long[@]}")" "$@" ./... || status=1
	run -race -skip "$(any_of "${large[@]}")" "$@" "${concurrent[@]}" || status=1
	exit $status
fi
