# shellcheck shell=bash disable=SC2034
# Set-up shared by the other scripts, which source it from the repository root.

# Debian's and Ubuntu's names for what each kind of work needs.
render_packages=(libvulkan1 mesa-vulkan-drivers ca-certificates)
window_packages=(gcc libc6-dev pkg-config libsdl2-dev)
test_packages=(ffmpeg xvfb xdotool x11-apps openbox gltfpack draco fonts-cantarell fonts-hosny-amiri fonts-lohit-deva libharfbuzz-bin)

say() { echo "diorama: $*" >&2; }

have() { command -v "$1" >/dev/null; }

# install_packages installs those of its arguments that are missing.
install_packages() {
	if ! have apt-get || ! have dpkg-query; then
		say "this is not Debian or Ubuntu; if a step fails, install your system's equivalents of: $*"
		return
	fi

	local package missing=()
	for package in "$@"; do
		is_installed "$package" || missing+=("$package")
	done
	((${#missing[@]})) || return 0

	say "installing with apt-get: ${missing[*]}"
	update_lists || {
		say "as root, run: apt-get update && apt-get install ${missing[*]}"
		return 1
	}
	"${apt[@]}" install -qq -y --no-install-recommends "${missing[@]}"
}

# update_lists also sets apt to the command that runs apt-get as root.
update_lists() {
	apt=(env DEBIAN_FRONTEND=noninteractive apt-get)
	if [[ $(id -u) != 0 ]]; then
		have sudo || {
			say "packages are missing and there is no sudo"
			return 1
		}
		say "this needs sudo"
		apt=(sudo "${apt[@]}")
	fi
	# One unreachable source fails the update, though the others may be enough.
	"${apt[@]}" update -qq || say "apt-get update failed; trying the package lists already here"
}

# provide_nats_server puts one on the PATH. It only unpacks Debian's package,
# because installing that would also start a service.
provide_nats_server() {
	local root=${XDG_CACHE_HOME:-$HOME/.cache}/diorama/nats-server
	PATH=$PATH:/usr/sbin:$root/usr/sbin
	have nats-server && return
	if ! have apt-get; then
		say "this is not Debian or Ubuntu; install nats-server, or its tests are skipped"
		return
	fi
	say "unpacking nats-server in $root"
	mkdir -p "$root"
	(
		cd "$root"
		apt-get download -qq nats-server || { update_lists && apt-get download -qq nats-server; }
		dpkg -x nats-server_*.deb .
		rm nats-server_*.deb
	)
}

is_installed() {
	# There is a line for each architecture, and removed packages are listed too.
	grep -qx installed <<<"$(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null)"
}

# conda_client prints the fastest that is on the PATH.
conda_client() { command -v micromamba || command -v mamba || command -v conda; }

install_wgpu() { CGO_ENABLED=0 go run ./cmd/diorama setup; }

# announce_sdl_build warns of a long silence if go-sdl2 is not in the build
# cache. Its arguments are the build flags, which have a cache entry each.
announce_sdl_build() {
	if [[ $(go list "$@" -f '{{.Stale}}' github.com/veandco/go-sdl2/sdl 2>/dev/null) != false ]]; then
		say "the first ${*:+$* }build of go-sdl2 takes about three CPU-minutes; after that it is cached"
	fi
}
