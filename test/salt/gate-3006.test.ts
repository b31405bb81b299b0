import { gateScenarios } from "./gate-scenarios.js";

// Before 3008 each wave of a batch has a jid of its own.
gateScenarios("salt==3006.25");
