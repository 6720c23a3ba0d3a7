// Hears a consent banner that follows the IAB's Transparency and Consent Framework, version 2.

// To store on the device, to make a profile for personal content, and to choose content by it.
const PURPOSES = [1, 5, 6];

// Calls back with "asking" once a banner is on the page, then "agreed", "refused" or "needless".
function listenToTcf(callback, wait = 50) {
  // Nothing announces a banner that loads later, so it is looked for, ever less often.
  if (!window.__tcfapi) return setTimeout(listenToTcf, wait, callback, wait * 1.1);
  callback("asking");
  __tcfapi("addEventListener", 2, (data, success) => {
    if (!success) return;
    if (data.gdprApplies === false) callback("needless");
    // While the banner shows or loads, every purpose reads as refused, though nobody has answered.
    else if (["tcloaded", "useractioncomplete"].includes(data.eventStatus)) {
      const agreed = (id) =>
        data.publisher?.consents?.[id] ||
        data.purpose?.consents?.[id] ||
        (id === 1 && data.purposeOneTreatment); // the banner needn't ask it in that country
      callback(PURPOSES.every(agreed) ? "agreed" : "refused");
    }
  });
}
