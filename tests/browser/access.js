// What every screen owes to every reader: no fault that axe-core can find, and nothing to scroll to sideways.
import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";

export const PHONE = { width: 390, height: 844 };

/** Runs all of axe-core's default rules. A failure lists each rule with the elements that break it. */
export async function expectNoViolation(page, where = page.url()) {
  // The page has no frames to look into, and the legacy mode spares axe a second, blank page.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] }).analyze();
  const faults = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`));
  expect.soft(faults, where).toEqual([]);
}

/** Neither the page nor an open dialog or popover is wider than the window. A pane within may scroll. */
export async function expectNoOverflow(page, where = page.url()) {
  const overflowing = () => {
    const root = document.documentElement;
    const sticksOut = (element) => {
      const { left, right } = element.getBoundingClientRect();
      return element.scrollWidth > element.clientWidth || left < 0 || right > root.clientWidth;
    };
    return [root, ...document.querySelectorAll("dialog[open], :popover-open")].filter(sticksOut).map((it) => it.tagName);
  };
  // Charts are drawn again a moment after the window has changed its size.
  await expect.poll(() => page.evaluate(overflowing), { message: where, timeout: 5000 }).toEqual([]);
}

export async function expectAccessible(page, where) {
  await expectNoViolation(page, where);
  await expectNoOverflow(page, where);
}
