// Sends what the visitor saw and read.

const RETRY_MS = [3000, 15000, 45000];

// Returns `report(reader, event)`, which drops the event if the visitor is no longer that reader.
function reporterFor(visitor) {
  const unsent = [];

  function flush() {
    const reader = visitor.reader();
    const events = unsent.splice(0).flatMap(([whose, event]) => (whose === reader ? event : []));
    // The server counts a reader's report once, however often it comes. Others it can't tell apart.
    if (events.length) send({ reader, events }, reader ? RETRY_MS : []);
  }

  function send(body, [wait, ...later]) {
    visitor.ask("events", body).catch((error) => {
      const isCurrent = () => body.reader === visitor.reader();
      if (isCurrent()) warn(error);
      if (wait) setTimeout(() => isCurrent() && send(body, later), wait);
    });
  }

  // Picks that come into view together go in one request. The rest can't wait: the page may go.
  return (reader, event) => {
    unsent.push([reader, event]);
    if (event.type === "impression") setTimeout(flush, 100);
    else flush();
  };
}
