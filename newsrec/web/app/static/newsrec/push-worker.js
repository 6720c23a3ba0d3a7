// A service worker that shows Web Push messages. It caches nothing, and controls no page.

addEventListener("push", (event) => {
  const { title, body, lang, dir, tag, url } = event.data.json();
  event.waitUntil(registration.showNotification(title, { body, lang, dir, tag, data: url }));
});

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(clients.openWindow(event.notification.data));
});
