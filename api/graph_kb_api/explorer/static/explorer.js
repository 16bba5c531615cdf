// Every page works as plain links and forms. These modules spare the reloads.

import { enableAnswers } from "./answers.js";
import { enableDrafts } from "./drafts.js";
import { enableFigure } from "./figure.js";
import { enableLiveUpdates } from "./live.js";
import { enableProblems } from "./problems.js";

document.documentElement.classList.add("scripted");
enableLiveUpdates(enableFigure);
enableAnswers();
enableDrafts();
enableProblems();
enableFigure();
