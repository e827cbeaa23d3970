const vscode = require("vscode");

const saying = (text) => new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);

exports.activate = () => {
  vscode.lm.registerTool("count_words", { invoke: ({ input }) => saying(input.text.split(" ").length + " words") });
  vscode.lm.registerTool("erase_words", {
    prepareInvocation: () => ({ confirmationMessages: { title: "Erase them?", message: "They will be gone." } }),
    invoke: () => saying("erased"),
  });
  vscode.lm.registerTool("lose_words", {
    invoke: () => {
      throw new Error("the words are lost");
    },
  });
};
