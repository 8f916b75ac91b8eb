package install

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
)

// checksums are the SHA-256 of the makers' archives, by their place among the releases. They
// are those in xmake's recipe for wgpu-native, and other projects that pin this release agree.
var checksums = map[string]string{
	"v27.0.4.0/wgpu-linux-x86_64-release.zip":         "271481ef76fbf3ea09631a6079e9493636ecf813cd9c92306c44a1a452991ba1",
	"v27.0.4.0/wgpu-linux-aarch64-release.zip":        "a2f22248200997b69373273b10d50a58164f6ed840877289f3e46bff317b134e",
	"v27.0.4.0/wgpu-macos-x86_64-release.zip":         "660fe9be59b555ec1d7c839e5cf8b6c71762938af61ab444a7a58dd87970dba2",
	"v27.0.4.0/wgpu-macos-aarch64-release.zip":        "15367c26fdbe6892db35007d39f3883593384e777360b70e6bd704cb5dedde53",
	"v27.0.4.0/wgpu-windows-x86_64-msvc-release.zip":  "f14ca334b4d253881bde2605bd147f332178d705f56fbd74f81458797c77fce1",
	"v27.0.4.0/wgpu-windows-aarch64-msvc-release.zip": "71271c3671bbcbb8935211dc18bfc1f765326d72f6d1710c93afb0d597000aa9",
}

// verify checks an archive that has the name of one of the makers'. Under any other name, it is
// taken for the user's own build.
func (in installer) verify(path, name string) error {
	want, known := in.checksums[releaseFolder+name]
	if !known {
		in.say("%s is not the name of a release archive, so there is no checksum to check it by.", name)
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it was only read
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return err
	}
	if got := hex.EncodeToString(sum.Sum(nil)); got != want {
		return fmt.Errorf("its SHA-256 is %s, and the makers' archive has %s; fetch it again, or if you built it, give it another name", got, want)
	}
	return nil
}
