// Ways to drive the list of the user's own jobs.
import { button, expect, settled } from "./page.js";

export const listed = (page) => page.locator(".jobs:not(.deleted) > li");

export async function showJobs(page) {
  await button(page, "My jobs").click();
  await expect(page.locator(".job-list")).toBeVisible();
}

/** Opens the one job whose line in the list has this text. */
export async function openJob(page, text) {
  await showJobs(page);
  await listed(page).filter({ hasText: text }).locator("button.job").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await settled(page);
}
