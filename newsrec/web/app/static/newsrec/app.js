// Every page works without this. It adds endless lists, quiet buttons, and reports of what was seen.

import { extendList } from "./list.js";
import { watchOwner } from "./owner.js";
import { watchPictures } from "./pictures.js";
import "./presses.js";
import { offerPush } from "./push.js";
import { watchReading } from "./reading.js";
import { keepCurrent } from "./refresh.js";
import { watchCards } from "./seen.js";

watchOwner();
watchPictures();

const list = document.getElementById("list");
const reactions = document.getElementById("reactions");
const push = document.getElementById("push");
const isRestored = list && extendList(list);
if (reactions) watchReading(reactions);
if (push) offerPush(push);
watchCards(document);
keepCurrent({ isRestored });
