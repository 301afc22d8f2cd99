package seal

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/report"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func stored() []byte { return must(os.ReadFile("../../veripy/testdata/format1/shop.seal.zip")) }

// repacked returns the stored archive, after edit has added members or said which to drop.
func repacked(keep func(name string) bool, add func(w *zip.Writer)) []byte {
	var out bytes.Buffer
	data, w := stored(), zip.NewWriter(&out)
	for _, f := range must(zip.NewReader(bytes.NewReader(data), int64(len(data)))).File {
		if keep(f.Name) {
			must(io.Copy(must(w.Create(f.Name)), must(f.Open())))
		}
	}
	add(w)
	must(0, w.Close())
	return out.Bytes()
}

func TestBadArchives(t *testing.T) {
	all, nothing := func(string) bool { return true }, func(*zip.Writer) {}
	without := func(prefix string) func(string) bool {
		return func(name string) bool { return !strings.HasPrefix(name, prefix) }
	}
	for want, data := range map[string][]byte{
		"not a valid zip":        stored()[:1000],
		"not a Manifest":         repacked(without(manifestName), nothing),
		"is missing":             repacked(without(resultsDir), nothing),
		"twice":                  repacked(all, func(w *zip.Writer) { must(w.Create(reportName)) }),
		"is not in its manifest": repacked(all, func(w *zip.Writer) { must(w.Create("sources/extra.py")) }),
		"exceed 1024 MiB": repacked(all, func(w *zip.Writer) {
			must(w.CreateRaw(&zip.FileHeader{Name: "large", UncompressedSize64: MaxSize}))
		}),
	} {
		got := ""
		if a, err := Read(data); err != nil {
			got = err.Error()
		} else if errors := a.Audit(); len(errors) > 0 {
			got = errors[0].Message
		}
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if errors := must(Read(repacked(all, nothing))).Audit(); len(errors) > 0 {
		t.Errorf("compressing an archive damaged it: %v", errors)
	}
}

// FuzzRead checks that no archive crashes an audit, or what shows its report.
func FuzzRead(f *testing.F) {
	f.Add(stored())
	f.Add(repacked(func(name string) bool { return strings.HasSuffix(name, ".json") }, func(*zip.Writer) {}))
	f.Fuzz(func(t *testing.T, data []byte) {
		a, err := Read(data)
		if err != nil {
			return
		}
		if errors := a.Audit(); len(errors) < len(a.Damage) {
			t.Errorf("the audit overlooks %v", a.Damage)
		}
		lines := Lines(a.Report, a.Source)
		report.Printer{Lines: lines, Explain: true}.Text(a.Report)
		must(report.HTML(a.Report, lines))
		must(report.SARIF(a.Report))
	})
}
