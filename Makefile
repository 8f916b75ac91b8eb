# Each target first installs what it lacks. The scripts also run without make.
.PHONY: demo test test-slow test-install soak lint api dist pictures bench

# The city in a window, or in city.png when there is no display.
demo:
	@scripts/demo.sh

# All tests but a few long ones, and the concurrent ones again under the race
# detector. TESTFLAGS is added to go test, and DIORAMA_CORPUS names the folder of
# real models and scans that some tests read.
test:
	@scripts/test.sh $(TESTFLAGS)

# The long tests, and the whole engine under the race detector.
test-slow:
	@scripts/test.sh --slow $(TESTFLAGS)

# The last commit, installed elsewhere from a module zip, a git URL and make dist.
test-install:
	@scripts/test-install.sh

# Long runs of churn, the studio and every demo, which must leave memory flat.
soak:
	@scripts/soak.sh

# go vet, builds for macOS, Windows and Arm, golangci-lint, and the API against api/.
lint:
	@scripts/lint.sh

# Records additions to the API in api/. It refuses changes that would break a program.
api:
	@scripts/api.sh --write

# An archive of diorama and wgpu-native, in dist/.
dist:
	@scripts/dist.sh

# The pictures in the manual.
pictures:
	@scripts/pictures.sh

# The tables of docs/performance.md. PEERS is the program that measures
# OpenSceneGraph and Qt3D; without it, they are left out.
PEERS ?= $(wildcard ../shared/peers/run)
bench:
	@scripts/bench.sh -peers "$(PEERS)" $(BENCHFLAGS)
