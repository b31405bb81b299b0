import { gateScenarios } from "./gate-scenarios.js";

gateScenarios(process.env.SALT_NEWEST ?? "salt");
