// Package seal writes and audits sealed archives: a report together with the
// sources, models and results that it was made from.
//
// An audit shows that these belong together and match a tree. It trusts the
// veripy that made them and the store that kept them: whoever can rewrite an
// archive can rewrite its digests. It is not a signature. Only proving again
// removes that trust.
package seal

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/veripy/rules_veripy/tools/internal/model"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/report"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// The members of an archive.
const (
	manifestName = "manifest.json"
	reportName   = "report.json"
	sourcesDir   = "sources/"
	mapsDir      = "maps/"
	modelsDir    = "models/"
	resultsDir   = "results/"
)

// MaxSize bounds the total size in bytes of an archive's members.
const MaxSize = 1 << 30

// Archive is the content of a sealed archive.
type Archive struct {
	Report   *pb.Report
	Sources  map[string][]byte // by SourceName
	Evidence pipeline.Evidence
	// Damage says how the members that were read differ from the manifest.
	Damage []*pb.Diagnostic
}

// SourceName returns the member that holds a source. Together they are a tree
// that the modules can be imported from.
func SourceName(s *pb.Source) string { return sourcesDir + importPath(s) }

func importPath(s *pb.Source) string {
	stem := strings.ReplaceAll(s.Module, ".", "/")
	if strings.HasPrefix(path.Base(s.File), "__init__.") {
		stem += "/__init__"
	}
	return stem + pipeline.Suffix(s.Role)
}

// AddSources adds the files that p has read.
func (a *Archive) AddSources(p *pipeline.Project) error {
	if a.Sources == nil {
		a.Sources = map[string][]byte{}
	}
	for _, s := range p.Sources() {
		for _, file := range p.Files.Module(s.Module).Files() {
			if pipeline.Role(file.Path) != s.Role {
				continue
			}
			if other, ok := a.Sources[SourceName(s)]; ok && !bytes.Equal(other, file.Data) {
				return fmt.Errorf("%s and another file are both the module %s; seal them separately", file.Path, s.Module)
			}
			a.Sources[SourceName(s)] = file.Data
		}
	}
	return nil
}

// Bytes returns the archive as a zip file, which depends on its content alone.
func (a *Archive) Bytes() (data []byte, err error) {
	members := map[string][]byte{}
	maps.Copy(members, a.Sources)
	if members[reportName], err = report.JSON(a.Report); err != nil {
		return nil, err
	}
	for dir, files := range map[string][]pipeline.Artifact{mapsDir: a.Evidence.SourceMaps, modelsDir: a.Evidence.Models, resultsDir: a.Evidence.Results} {
		for _, file := range files {
			members[dir+model.Digest(file.Data)+".binpb"] = file.Data
		}
	}
	manifest := &pb.Manifest{FormatVersion: pb.FormatVersion}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if !fs.ValidPath(name) {
			return nil, fmt.Errorf("%q cannot be a member of an archive", name)
		}
		manifest.Members = append(manifest.Members, &pb.Manifest_Member{Name: name, Digest: model.Digest(members[name])})
	}
	if members[manifestName], err = report.JSON(manifest); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		// Members are not compressed, since a compressor's output varies with its version.
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store, Modified: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)})
		if err != nil {
			return nil, err
		}
		if _, err := w.Write(members[name]); err != nil {
			return nil, err
		}
	}
	err = archive.Close()
	return out.Bytes(), err
}

// IsArchive tells an archive from a JSON report.
func IsArchive(data []byte) bool { return bytes.HasPrefix(data, []byte("PK")) }

// Read returns the archive in data. It writes no file.
func Read(data []byte) (*Archive, error) {
	members, err := unzip(data)
	if err != nil {
		return nil, err
	}
	var manifest pb.Manifest
	a := &Archive{Report: &pb.Report{}, Sources: map[string][]byte{}}
	if err := report.ParseJSON(members[manifestName], &manifest); err != nil {
		return nil, fmt.Errorf("%s: %w", manifestName, err)
	}
	if err := report.ParseJSON(members[reportName], a.Report); err != nil {
		return nil, fmt.Errorf("%s: %w", reportName, err)
	}
	delete(members, manifestName)
	damaged := func(name, how string) {
		a.Damage = append(a.Damage, report.Errorf(nil, "archive-mismatch", "the archive's %s %s", name, how))
	}
	listed := map[string]bool{}
	for _, m := range manifest.Members {
		listed[m.Name] = true
		if data, ok := members[m.Name]; !ok {
			damaged(m.Name, "is missing")
		} else if model.Digest(data) != m.Digest {
			damaged(m.Name, "has changed since it was sealed")
		}
	}
	lists := map[string]*[]pipeline.Artifact{mapsDir: &a.Evidence.SourceMaps, modelsDir: &a.Evidence.Models, resultsDir: &a.Evidence.Results}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if !listed[name] {
			damaged(name, "is not in its manifest")
		}
		if dir, _ := path.Split(name); lists[dir] != nil {
			*lists[dir] = append(*lists[dir], pipeline.Artifact{Name: name, Data: members[name]})
		} else if strings.HasPrefix(name, sourcesDir) {
			a.Sources[name] = members[name]
		}
	}
	return a, nil
}

func unzip(data []byte) (map[string][]byte, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	members, room := map[string][]byte{}, uint64(MaxSize)
	for _, f := range archive.File {
		// Package zip holds each member to the size that it declares.
		if f.UncompressedSize64 > room {
			return nil, fmt.Errorf("its members exceed %d MiB", MaxSize>>20)
		}
		room -= f.UncompressedSize64
	}
	for _, f := range archive.File {
		if _, twice := members[f.Name]; twice {
			return nil, fmt.Errorf("it holds %q twice", f.Name)
		}
		if strings.HasSuffix(f.Name, "/") {
			continue
		}
		r, err := f.Open()
		if err == nil {
			members[f.Name], err = io.ReadAll(r)
		}
		// The manifest is the stronger check, and names the member too.
		if err != nil && !errors.Is(err, zip.ErrChecksum) {
			return nil, fmt.Errorf("%q: %w", f.Name, err)
		}
	}
	return members, nil
}
