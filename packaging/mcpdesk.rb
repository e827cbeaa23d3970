class Mcpdesk < Formula
  desc "See, change, prove and watch the MCP servers in every editor"
  homepage "@HOMEPAGE@"
  version "@VERSION@"
  license "MIT"

  on_macos do
    url "@DOWNLOADS@/mcpdesk-@VERSION@-macos.zip"
    sha256 "@SHA256_MACOS@"
  end

  on_linux do
    on_intel do
      url "@DOWNLOADS@/mcpdesk-linux-amd64"
      sha256 "@SHA256_LINUX_AMD64@"
    end
    on_arm do
      url "@DOWNLOADS@/mcpdesk-linux-arm64"
      sha256 "@SHA256_LINUX_ARM64@"
    end
  end

  def install
    if OS.mac?
      # Homebrew starts inside the archive's only folder, which is the app.
      (prefix/"MCP Desk.app").install "Contents"
      bin.install_symlink prefix/"MCP Desk.app/Contents/MacOS/mcpdesk"
    else
      bin.install Dir["mcpdesk-linux-*"].first => "mcpdesk"
      chmod 0755, bin/"mcpdesk"
    end
    generate_completions_from_executable(bin/"mcpdesk", "completion")
  end

  test do
    assert_match version.to_s, shell_output("#{bin}/mcpdesk --version")
  end
end
