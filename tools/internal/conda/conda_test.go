package conda

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/veripy/rules_veripy/toolchains/pins"
	"github.com/veripy/rules_veripy/tools/internal/model"
)

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// tarOf gives each regular file its own name as contents.
func tarOf(format tar.Format, headers ...tar.Header) []byte {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, h := range headers {
		h.Format, h.Mode, h.ModTime = format, 0o755, time.Unix(1_700_000_000, 0)
		if h.Linkname == "" {
			h.Size = int64(len(h.Name))
		}
		check(w.WriteHeader(&h))
		must(w.Write([]byte(h.Name[:h.Size])))
	}
	check(w.Close())
	return out.Bytes()
}

func packageOf(path string, headers ...tar.Header) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	must(must(w.Create("pkg-x.tar.zst")).Write(must(zstd.NewWriter(nil)).EncodeAll(tarOf(tar.FormatPAX, headers...), nil)))
	check(w.Close())
	check(os.MkdirAll(filepath.Dir(path), 0o777))
	check(os.WriteFile(path, out.Bytes(), 0o666))
	return path
}

func TestReadsWhatArchiveTarWrites(t *testing.T) {
	long := strings.Repeat("folder/", 20) + "name"
	for _, format := range []tar.Format{tar.FormatUSTAR, tar.FormatPAX, tar.FormatGNU} {
		headers := []tar.Header{{Name: "a"}, {Name: long}, {Name: "l", Typeflag: tar.TypeSymlink, Linkname: "a"}}
		if format != tar.FormatUSTAR {
			headers = append(headers, tar.Header{Name: strings.Repeat("é", 256)}, tar.Header{Name: "k", Typeflag: tar.TypeLink, Linkname: long})
		}
		n := 0
		check(readTar(bytes.NewReader(tarOf(format, headers...)), func(m member, contents io.Reader) error {
			h, data := headers[n], string(must(io.ReadAll(contents)))
			if n++; m.name != h.Name || m.link != h.Linkname || m.mtime != 1_700_000_000 || m.mode != 0o755 || (data == h.Name) != (h.Linkname == "") {
				t.Errorf("%v: read %+v and %q for %q", format, m, data, h.Name)
			}
			return nil
		}))
		if n != len(headers) {
			t.Errorf("%v: read %d of %d members", format, n, len(headers))
		}
	}
}

func TestTruncatedTarIsAnError(t *testing.T) {
	data := tarOf(tar.FormatPAX, tar.Header{Name: strings.Repeat("é", 300)})
	for _, size := range []int{0, 100, 600, 1700, 2100} {
		if readTar(bytes.NewReader(data[:size]), func(member, io.Reader) error { return nil }) == nil {
			t.Errorf("%d bytes were accepted", size)
		}
	}
}

func FuzzReadTar(f *testing.F) {
	f.Add(tarOf(tar.FormatPAX, tar.Header{Name: "é"}))
	f.Add(tarOf(tar.FormatGNU, tar.Header{Name: strings.Repeat("x", 200)}))
	f.Fuzz(func(t *testing.T, data []byte) {
		_ = readTar(bytes.NewReader(data), func(m member, contents io.Reader) error {
			if n := must(io.Copy(io.Discard, contents)); n > m.size {
				t.Errorf("read %d bytes of a member of %d", n, m.size)
			}
			return nil
		})
	})
}

func TestUnpackStaysInItsFolder(t *testing.T) {
	dir := t.TempDir()
	for _, headers := range [][]tar.Header{
		{{Name: "../outside"}},
		{{Name: "up", Typeflag: tar.TypeSymlink, Linkname: dir}, {Name: "up/outside"}},
	} {
		err := Unpack(t.Context(), packageOf(dir+"/p.conda", headers...), must(os.MkdirTemp(dir, "")), []string{"*", "*/*"})
		if _, missing := os.Stat(dir + "/outside"); err == nil || missing == nil {
			t.Errorf("%s: error %v, and the file outside: %v", headers[0].Name, err, missing)
		}
	}
}

func TestInstall(t *testing.T) {
	mirror, home := t.TempDir(), t.TempDir()
	file := packageOf(mirror+"/linux-64/z.conda", tar.Header{Name: "bin/z"}, tar.Header{Name: "lib/a/b"}, tar.Header{Name: "share/doc"})
	install := func(digest string) (pins.Tool, error) {
		tool := pins.Tool{Version: "1", Binary: "bin/z", Files: []string{"lib/**"}, Packages: map[string][]pins.Package{"linux-64": {{File: "z.conda", SHA256: digest}}}}
		return tool, Install(t.Context(), home, "z", tool, "file://"+mirror, "linux-64")
	}
	if _, err := install("00"); err == nil || !strings.Contains(err.Error(), "not the pinned") || len(must(os.ReadDir(home))) > 0 {
		t.Fatalf("a wrong digest gave %v and left %v", err, must(os.ReadDir(home)))
	}
	tool := must(install(must(model.FileDigest(file))))
	if info := must(os.Stat(Binary(home, "z", tool))); info.Mode()&0o100 == 0 || info.ModTime().Unix() != 1_700_000_000 {
		t.Errorf("the binary has mode %v and time %v", info.Mode(), info.ModTime())
	}
	if got := must(filepath.Glob(home + "/*/*/*")); len(got) != 2 || !strings.HasSuffix(got[1], "z-1/lib/a") {
		t.Errorf("installed %v", got)
	}
}
