import { beforeAll, expect, test } from 'vitest';
import { SCENES } from '../../scripts/demo/scenes.ts';
import { seedDemo } from '../../scripts/demo/seed.ts';
import { axeViolations } from '../rig/axe.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { sharedWindow } from './driver.ts';

// Each page has this check among its own tests.

const desktop = await sharedDesktop();
const sandbox = sharedSandbox();
beforeAll(() => seedDemo(sandbox));
const ui = sharedWindow(sandbox, desktop);
const inWorktree = SCENES.find(({ worktree }) => worktree).title;
const asking = SCENES.find(({ state }) => state === 'blocked').title;

async function run(command, session) {
  await ui.row(session).click();
  await ui.page.keyboard.press('Control+Shift+P');
  await ui.page.getByRole('dialog').getByRole('combobox').fill(command);
  await ui.page.getByRole('option', { name: command }).first().click();
}

async function checkOverlay(overlay) {
  await overlay.waitFor();
  const violations = await axeViolations(ui.app);
  await ui.page.keyboard.press('Escape');
  await overlay.waitFor({ state: 'detached' });
  return violations;
}

test('axe passes on the sidebar, tabs and panes', async () => {
  await ui.page.locator('.xterm-rows', { hasText: 'stand-in' }).nth(2).waitFor();
  expect(await axeViolations(ui.app)).toEqual([]);
});

test('axe passes on a menu and on the palette', async () => {
  await ui.row(asking).click({ button: 'right' });
  expect(await checkOverlay(ui.page.getByRole('menu'))).toEqual([]);
  await ui.page.keyboard.press('Control+Shift+P');
  expect(await checkOverlay(ui.page.getByRole('dialog'))).toEqual([]);
});

test.for([
  ['New session…', inWorktree],
  ['Approve', asking],
  ['Send message', asking],
  ['Finish', inWorktree],
  ['Remove session', inWorktree],
  ['Archive session', asking],
  ['Keyboard shortcuts', asking],
])('axe passes on the dialog of %s', async ([command, session]) => {
  await run(command, session);
  expect(await checkOverlay(ui.page.getByRole('dialog').filter({ has: ui.button('Close') }))).toEqual([]);
});

test('axe passes on a diff', async () => {
  await run('Show or hide changes', inWorktree);
  await ui.page.getByRole('option', { name: 'src/auth/token.ts' }).click();
  await ui.page.locator('.diff [style*=keyword]').first().waitFor();
  expect(await axeViolations(ui.app)).toEqual([]);
});

test('axe passes on an ended session beside an empty pane, and Tab reaches each control with a visible focus', async () => {
  await sandbox.call('session.stop', { session: asking });
  await run('Move session to a new tab', asking);
  await run('Split right', asking);
  await ui.page.getByRole('region', { name: 'Empty pane' }).waitFor();
  expect(await axeViolations(ui.app)).toEqual([]);

  const looksOf = (element) =>
    element.evaluate((control) =>
      [control, ...control.querySelectorAll('*')]
        .map((part) => getComputedStyle(part))
        .map(({ outlineStyle, backgroundColor }) => outlineStyle + backgroundColor)
        .join(),
    );
  const stops = new Map();
  await ui.page.mouse.move(0, 0);
  await ui.page.keyboard.press('Tab');
  for (let presses = 0; presses < 50; presses++) {
    const control = await ui.page.evaluateHandle('document.activeElement');
    // A text field shows its caret.
    const name = await control.evaluate(
      (one) => !one.matches('body, textarea, input') && (one.ariaLabel ?? one.textContent.trim()),
    );
    const withFocus = await looksOf(control);
    await ui.page.keyboard.press('Tab');
    if (name) stops.set(name, withFocus !== (await looksOf(control)));
  }
  expect([...stops.keys()]).toEqual(
    expect.arrayContaining(['New session', 'New tab', 'Changes', 'Resize panes']),
  );
  expect([...stops].filter(([, isMarked]) => !isMarked)).toEqual([]);
});

test('nothing moves for a user who asks for less motion', async () => {
  await ui.page.emulateMedia({ reducedMotion: 'reduce' });
  const motion = await ui.button('New session').evaluate((button) => {
    button.style.cssText = 'transition: color 1s; animation: spin 1s';
    const { transitionDuration, animationName } = getComputedStyle(button);
    return [transitionDuration, animationName];
  });
  expect(motion).toEqual(['0s', 'none']);
});
