// Package veripypb holds the messages that veripy stores and prints: models,
// source maps, proof results, reports and the manifest of a sealed archive.
//
// Fields and enum values are only ever added. After editing a .proto file, run
// `go run ./tools/proto/generate` from the repository root.
package veripypb

// FormatVersion is written into every stored message. It is raised only when a
// reader of the version before would misread the new one.
const FormatVersion = 1
