package report

import (
	"strings"

	pb "github.com/veripy/rules_veripy/tools/proto"
)

// Markdown returns a summary of r for a CI page or a review comment. All that
// comes from users is inside one fenced block, which it cannot close.
func Markdown(r *pb.Report, lines Lines) []byte {
	text := Printer{Lines: lines, Quiet: true}.Text(r)
	text = strings.TrimRight(strings.TrimSuffix(text, Summary(r)+"\n"), "\n")
	page := "### veripy: " + Summary(r) + "\n"
	if text != "" {
		fence := "```"
		for strings.Contains(text, fence) {
			fence += fence
		}
		page += "\n" + fence + "text\n" + text + "\n" + fence + "\n"
	}
	return []byte(page)
}
