package report

import (
	"encoding/json"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	pb "github.com/veripy/rules_veripy/tools/proto"
)

type object = map[string]any

// SARIF returns r's diagnostics as SARIF 2.1.0, for code review.
func SARIF(r *pb.Report) ([]byte, error) {
	results, codes := []object{}, map[string]bool{}
	add := func(d *pb.Diagnostic, text string) object {
		result := object{"ruleId": d.Code, "level": level(d), "message": object{"text": sarifText(text)}}
		if d.File != "" {
			result["locations"] = []object{{"physicalLocation": sarifLocation(d)}}
		}
		results, codes[d.Code] = append(results, result), true
		return result
	}
	for _, f := range r.Functions {
		findings(f, func(d *pb.Diagnostic, text string) {
			add(d, statusName(f.Status)+" "+Name(f)+": "+text)["properties"] = object{"function": Name(f), "status": statusName(f.Status)}
		})
	}
	for _, d := range r.Errors {
		add(d, details(d, nil))
	}
	rules := []object{}
	for _, code := range slices.Sorted(maps.Keys(codes)) {
		rules = append(rules, object{"id": code})
	}
	data, err := json.MarshalIndent(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "veripy", "version": r.ToolVersion, "rules": rules}},
			"columnKind": "unicodeCodePoints",
			"results":    results,
		}},
	}, "", "  ")
	return append(data, '\n'), err
}

// sarifText escapes what SARIF would read as a placeholder or a link.
func sarifText(text string) string {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return strings.NewReplacer("{", "{{", "}", "}}").Replace(text)
}

func sarifLocation(d *pb.Diagnostic) object {
	uri := url.URL{Path: filepath.ToSlash(d.File)}
	if filepath.IsAbs(d.File) {
		uri.Scheme = "file"
	}
	location := object{"artifactLocation": object{"uri": uri.String()}}
	if d.Line > 0 {
		region := object{"startLine": d.Line, "startColumn": max(d.Column, 1)}
		if d.EndLine >= d.Line && d.EndColumn > 0 {
			region["endLine"], region["endColumn"] = d.EndLine, d.EndColumn
		}
		location["region"] = region
	}
	return location
}
