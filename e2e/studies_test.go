package e2e

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

// declared returns "module.name" for each def in the sidecars of one package.
func declared(name string) (functions []string) {
	definition := regexp.MustCompile(`(?m)^( *)(def|class) (\w+)`)
	folder := os.DirFS(path.Join("studies/contracts", name))
	check(fs.WalkDir(folder, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		stem, _, _ := strings.Cut(file, ".")
		module, class := strings.ReplaceAll(stem, "/", ".")+".", ""
		for _, m := range definition.FindAllStringSubmatch(string(must(fs.ReadFile(folder, file))), -1) {
			switch indent, keyword, name := m[1], m[2], m[3]; {
			case keyword == "class":
				class = name + "."
			case indent != "":
				functions = append(functions, module+class+name)
			default:
				functions = append(functions, module+name)
			}
		}
		return nil
	}))
	return functions
}

func TestStudies(t *testing.T) {
	w := fresh(t, "studies")
	w.bazel(t, success, "test", "//...")
	for _, folder := range must(os.ReadDir("studies/contracts")) {
		var want []string
		for _, function := range declared(folder.Name()) {
			want = append(want, "PROVED "+function)
		}
		wantVerdicts(t, w.report(t, folder.Name()), want...)
	}

	// The proofs are about the packages' own code: it is what refutes a wrong contract.
	w.edit(t, "contracts/werkzeug/werkzeug/http.contracts.pyi", "0 <= start < stop", "0 <= start <= stop")
	wantText(t, w.bazel(t, testsFailed, "test", "//:werkzeug").output, "REFUTED", "is_byte_range_valid(")
}
