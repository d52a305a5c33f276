import js from "@eslint/js";
import stylistic from "@stylistic/eslint-plugin";
import { defineConfig } from "eslint/config";

export default defineConfig(
    js.configs.recommended,
    { files: ["src/**"], languageOptions: { sourceType: "script", ecmaVersion: 2020 } },
    {
        plugins: { "@stylistic": stylistic },
        rules: {
            // The files share their top-level names, which tsc checks across them all.
            "no-undef": "off",
            "no-unused-vars": ["error", { vars: "local" }],
            "eqeqeq": "error",
            "no-eval": "error",
            // A model's words must stay text.
            "no-restricted-properties": [
                "error",
                { property: "innerHTML" },
                { property: "outerHTML" },
                { property: "insertAdjacentHTML" },
            ],
            "no-shadow": "error",
            "no-var": "error",
            "prefer-const": "error",
            "@stylistic/max-len": ["error", 100],
            "@stylistic/quotes": ["error", "double"],
            "@stylistic/semi": "error",
        },
    },
);
