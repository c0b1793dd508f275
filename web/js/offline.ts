// Installs the service worker, and notices new releases.

import { downloaded } from "./programs";

/** Calls `onUpdate` when a release other than the running one has been installed. */
export async function keepOffline(onUpdate: () => void): Promise<void> {
  const running = document.querySelector<HTMLMetaElement>("meta[name=orrery-release]")!.content;
  try {
    navigator.serviceWorker.addEventListener("message", ({ data: installed }) => {
      if (installed !== running) onUpdate();
    });
    await downloaded;
    const registration = await navigator.serviceWorker.register("service-worker.js");
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden && navigator.onLine) registration.update().catch(() => {});
    });
  } catch {
    // Plain HTTP, private windows and some iframes have no service workers. The page needs none.
  }
}
