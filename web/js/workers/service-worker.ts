// Keeps one whole release for use offline. The page itself comes from the network whenever that
// answers, so a new release shows on the next load; every other file has a hash in its name.

declare const self: ServiceWorkerGlobalScope;
declare const VERSION: string;
declare const FILES: string[];

const SLOW_NETWORK_MILLIS = 4000;
const home = self.registration.scope;
// Several copies of Orrery may share an origin, and so its caches.
const prefix = `orrery ${home} `;
const cacheName = prefix + VERSION;

async function install(): Promise<void> {
  const cache = await caches.open(cacheName);
  await cache.addAll([new Request(home, { cache: "no-cache" }), ...FILES]);
  await self.skipWaiting();
}

async function activate(): Promise<void> {
  const old = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== cacheName);
  await Promise.all(old.map((name) => caches.delete(name)));
  await self.clients.claim();
  for (const client of await self.clients.matchAll()) client.postMessage(VERSION);
}

async function page(): Promise<Response> {
  const kept = await caches.match(home, { cacheName });
  const fresh = fetch(home, { cache: "no-cache", redirect: "manual" });
  if (!kept) return fresh;
  const slow = new Promise<Response>((resolve) => setTimeout(resolve, SLOW_NETWORK_MILLIS, kept));
  return Promise.race([fresh.then((it) => (it.status < 500 ? it : kept), () => kept), slow]);
}

async function file(request: Request): Promise<Response> {
  return (await caches.match(request, { cacheName, ignoreVary: true })) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const address = origin + pathname;
  if (address === home || address === `${home}index.html`) event.respondWith(page());
  else if (FILES.some((name) => address === home + name)) event.respondWith(file(event.request));
});

export {};
