import type { WindowDriver } from '../window/driver.ts';

/** The inbox as a user reads it. */
export function inboxOf(ui: WindowDriver) {
  const page = () => ui.page.getByRole('region', { name: 'Inbox' });
  const item = (title?: string) => page().getByRole('article', { name: title, exact: true });
  return {
    page,
    item,
    /** Waits until an item is on the page, and has been for long enough to take an answer. */
    untilSettled: (title: string) => item(title).and(ui.page.locator('[data-settled=true]')).waitFor(),
    titles: () => page().getByRole('option').locator('.font-medium').allTextContents(),
    /** The changed lines of the diffs on the page, with their numbers. */
    changes: () => item().locator('[data-change]').allTextContents(),
    async open() {
      await ui.press('ctrl+shift+i');
      await ui.untilFocused(page());
    },
  };
}
