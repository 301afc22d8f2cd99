package e2e

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// serve starts a server on a free loopback port, and returns its address.
func serve(t *testing.T, command func(dir, port string) *exec.Cmd) string {
	t.Helper()
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	address := listener.Addr().String()
	check(listener.Close())
	cmd := command(must(os.MkdirTemp(scratch, "server")), strings.TrimPrefix(address, "127.0.0.1:"))
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // It may have ended already.
		if err := cmd.Wait(); t.Failed() {
			t.Logf("%s: %v\n%s", cmd, err, &output)
		}
	})
	for range 600 {
		if conn, err := net.Dial("tcp", address); err == nil {
			check(conn.Close())
			return address
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatalf("%s never listened", cmd)
	return ""
}

const nginxConfig = `
daemon off; master_process off; user %[3]s; pid %[1]s/pid; events {}
http {
  access_log off; client_max_body_size 1g;
  client_body_temp_path %[1]s/tmp; proxy_temp_path %[1]s/tmp; fastcgi_temp_path %[1]s/tmp;
  uwsgi_temp_path %[1]s/tmp; scgi_temp_path %[1]s/tmp;
  server { listen 127.0.0.1:%[2]s; root %[1]s/cache; dav_methods PUT; create_full_put_path on; }
}`

func remoteCache(t *testing.T) string {
	return "--remote_cache=http://" + serve(t, func(dir, port string) *exec.Cmd {
		config := filepath.Join(dir, "nginx.conf")
		check(os.WriteFile(config, fmt.Appendf(nil, nginxConfig, dir, port, must(user.Current()).Username), 0o644))
		return exec.Command("nginx", "-e", "stderr", "-p", dir, "-c", config)
	})
}

func remoteExecutor(t *testing.T) []string {
	address := serve(t, func(dir, port string) *exec.Cmd {
		return exec.Command("justbuild", "execute", "--compatible", "-i", "127.0.0.1", "-p", port, "--local-build-root", dir)
	})
	return []string{"--remote_executor=grpc://" + address, "--remote_instance_name=e2e", "--noremote_upload_local_results"}
}

func (r run) wantRunner(t *testing.T, runner string) {
	t.Helper()
	kinds := map[string]bool{}
	for _, s := range r.spawns {
		kinds[s.Mnemonic] = true
		if s.Runner != runner {
			t.Errorf("%s of %s was run by %q, want %q", s.Mnemonic, s.TargetLabel, s.Runner, runner)
		}
	}
	if !kinds["VeripyEncode"] || !kinds["VeripyProve"] || !kinds["TestRunner"] {
		t.Errorf("a kind of action is missing from %v", r.spawns)
	}
}

func TestSharing(t *testing.T) {
	first, second := shared(), fresh(t, "bzlmod")
	cache := remoteCache(t)
	clean := func(w *workspace) { expect(t, success, w.launcher("clean")) }

	t.Run("another checkout gets every action from the cache", func(t *testing.T) {
		args := []string{cache, "//shop:verify", "//layouts:mixed_test", "--output_groups=+veripy_seal"}
		clean(first)
		first.bazel(t, success, "test", args...)
		second.bazel(t, success, "test", args...).wantRunner(t, "remote cache hit")
	})

	t.Run("outputs do not depend on the checkout", func(t *testing.T) {
		// The archive holds the models, the results and the report.
		const archive = "bazel-bin/shop/verify.seal.zip"
		clean(second)
		second.bazel(t, success, "build", "--jobs=1", "//shop:verify", "--output_groups=veripy_seal")
		if first.read(t, archive) != second.read(t, archive) {
			t.Error("the sealed archives differ")
		}
	})

	t.Run("a killed prover leaves nothing in the cache", func(t *testing.T) {
		// The script is the same in both runs, and so is the action's key.
		const script = `[ -z "$(cat '%s')" ] || kill -KILL $$`
		trigger := first.path("../kill")
		args := []string{cache, otherZ3, "--sandbox_add_mount_pair=" + trigger, "//money:verify"}
		first.setOtherZ3(t, fmt.Sprintf(script, trigger))
		check(os.WriteFile(trigger, []byte("yes"), 0o644))
		wantText(t, first.bazel(t, buildFailed, "test", args...).output, "Proving //money:money with z3 failed")
		check(os.WriteFile(trigger, nil, 0o644))
		first.bazel(t, success, "test", args...).wantExecuted(t, "VeripyProve", money)
	})

	for _, download := range []string{"all", "minimal"} {
		t.Run("remote execution downloading "+download, func(t *testing.T) {
			clean(second)
			second.mainJob(t, append(remoteExecutor(t), "--remote_download_"+download)...).wantRunner(t, "remote")
		})
	}

	t.Run("only the provers in use are fetched", func(t *testing.T) {
		second.bazel(t, success, "build", "--nobuild", "//compat:all")
		for tool, want := range map[string]int{"z3": 1, "lean": 0} {
			if got := must(filepath.Glob(second.path("../output/external/*veripy_" + tool + "_*/bin"))); len(got) != want {
				t.Errorf("fetched %v, want %d repositories for %s", got, want, tool)
			}
		}
	})
}
