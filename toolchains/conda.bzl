"""Fetches conda packages in repository rules, with Bazel's own downloader."""

def download_package(rctx, mirrors, subdir, package):
    """Downloads a package, a dict with `file` and `sha256`, to the top of the repository."""
    rctx.download(
        url = ["/".join([mirror, subdir, package["file"]]) for mirror in mirrors],
        output = package["file"],
        sha256 = package["sha256"],
    )

def extract_package(rctx, package, output = ""):
    """Replaces a downloaded package, a zip that holds a tar archive, with its files.

    Args:
      rctx: the repository rule's context.
      package: what `download_package` was given.
      output: the folder to put the files in.
    """

    # Bazel tells an archive's format by its name.
    rctx.symlink(package["file"], ".conda/package.zip")
    rctx.extract(".conda/package.zip", ".conda")
    rctx.extract(".conda/pkg-{}.tar.zst".format(package["file"].removesuffix(".conda")), output)
    rctx.delete(".conda")
    rctx.delete(package["file"])
