appId: app.muster.desktop
productName: Muster
artifactName: ${name}-${version}-${os}-${arch}.${ext}
publish: null

files:
  - bin
  - out
  - resources/icons
# The built-in terminal host, with node-pty's binaries, is copied out of the package, and runs from the copy.
asarUnpack:
  - out/pty-host/**
  - out/built
# node-pty ships N-API binaries.
npmRebuild: false
electronLanguages: [en-US, en]

electronFuses:
  # The command and the headless engine run on Electron's Node.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  resetAdHocDarwinSignature: true

mac:
  target: dmg
  category: public.app-category.developer-tools
  hardenedRuntime: true
  entitlements: build/entitlements.mac.plist
  entitlementsInherit: build/entitlements.mac.plist

linux:
  target: [AppImage, deb]
  # The name "muster" is the command's.
  executableName: muster-app
  syncDesktopName: true
  category: Development
  synopsis: Run many terminal coding agents at once
  maintainer: The Muster authors

# Without this, the AppImage's desktop entry passes --no-sandbox.
appImage:
  executableArgs: []

deb:
  recommends: [tmux, git]
