import { delimiter } from 'node:path';

export type Environment = Record<string, string>;

/** Set by Electron, an AppImage, npm, the terminal or the agent that Muster was started from. */
const NOT_THE_USERS = new RegExp(
  `^(${[
    'ELECTRON_.*|CHROME_.*|ORIGINAL_XDG_CURRENT_DESKTOP|NO_AT_BRIDGE|GDK_BACKEND|FC_FONTATIONS|__CFBundleIdentifier',
    'APPIMAGE.*|APPDIR|ARGV0|OWD|DESKTOP_STARTUP_ID|XDG_ACTIVATION_TOKEN',
    'NODE_OPTIONS|NODE_NO_WARNINGS|NODE_CHANNEL_.*|NODE|npm_.*|INIT_CWD|COLOR',
    'TMUX|TMUX_PANE|STY|WINDOWID|TERM.*|COLORTERM|COLUMNS|LINES|SHLVL|PWD|OLDPWD|_',
    'ITERM_.*|KITTY_.*|WEZTERM_.*|GHOSTTY_.*|VSCODE_.*|VTE_VERSION|ZELLIJ.*|LC_TERMINAL.*',
    'MUSTER_.*|AGENT_?DECK_.*',
  ].join('|')})$`,
);

/** What a login session provides, as against what one shell in it happened to export. */
const FROM_THE_LOGIN =
  /^(HOME|USER|LOGNAME|SHELL|PATH|LANG|LANGUAGE|LC_.*|TZ|TMPDIR|TMUX_TMPDIR|ZDOTDIR|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|SSH_AUTH_SOCK|XDG_.*|WSL.*)$/;

function select(env: NodeJS.ProcessEnv, keep: (name: string) => boolean): Environment {
  return Object.fromEntries(
    Object.entries(env).filter(
      (entry): entry is [string, string] => entry[1] !== undefined && keep(entry[0]),
    ),
  );
}

export function withoutVariables(env: NodeJS.ProcessEnv, pattern: RegExp): Environment {
  return select(env, (name) => !pattern.test(name));
}

/** The part of a process's environment that the user set, without what its launchers added. */
export function usersPartOf(env: NodeJS.ProcessEnv): Environment {
  const kept = withoutVariables(env, NOT_THE_USERS);
  if (env.ORIGINAL_XDG_CURRENT_DESKTOP) kept.XDG_CURRENT_DESKTOP = env.ORIGINAL_XDG_CURRENT_DESKTOP;
  const isAdded = (folder: string): boolean =>
    (!!env.APPDIR && folder.startsWith(env.APPDIR)) ||
    (!!env.npm_execpath && /\/(node_modules\/\.bin|node-gyp-bin)$/.test(folder));
  for (const [name, value] of Object.entries(kept)) {
    const folders = value.split(delimiter);
    if (!folders.some(isAdded)) continue;
    kept[name] = folders.filter((folder) => folder && !isAdded(folder)).join(delimiter);
    if (!kept[name]) delete kept[name];
  }
  return kept;
}

export function loginPartOf(env: NodeJS.ProcessEnv): Environment {
  return select(usersPartOf(env), (name) => FROM_THE_LOGIN.test(name));
}

/** Lays one environment over another. Folders that only the upper PATH has go first, as an activated venv needs. */
export function overlay(lower: Environment, upper: Environment): Environment {
  const known = lower.PATH?.split(delimiter) ?? [];
  const added = upper.PATH?.split(delimiter).filter((folder) => !known.includes(folder)) ?? [];
  return { ...lower, ...upper, PATH: [...added, ...known].join(delimiter) };
}
