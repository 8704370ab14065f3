class CalcParser extends Parser;
options { buildAST = true; k = 2; }
program : (statement SEMI!)* EOF! ;
statement : (ID ASSIGN) => ID ASSIGN^ sum | sum ;
sum : product ((PLUS^ | MINUS^) product)* ;
product : atom (STAR^ atom)* ;
atom : INT | ID (LPAREN^ (sum (COMMA! sum)*)? RPAREN!)? | LPAREN! sum RPAREN! ;
exception catch [RecognitionException error] { reportError(error); }

class CalcLexer extends Lexer;
options { k = 2; charVocabulary = '\3'..'\177'; }
SPACE : (' ' | '\t' | '\n' { newline(); })+ { $setType(Token.SKIP); } ;
COMMENT : "//" (~'\n')* ;
LPAREN : '(' ; RPAREN : ')' ; STAR : '*' ; PLUS : '+' ; MINUS : '-' ; SEMI : ';' ; COMMA : ',' ; ASSIGN : '=' ;
protected DIGIT : '0'..'9' ;
INT : (DIGIT)+ ;
ID : 'a'..'z' ('a'..'z' | DIGIT)* ;

class CalcWalker extends TreeParser;
options { buildAST = true; }
value returns [int result = 0] { int a, b; }
    : #(PLUS a=value b=value) { result = a + b; }
    | ! #(STAR left:value right:value) { #value = #([PLUS, "+"], left, right); }
    | number:INT { result = Integer.parseInt(number.getText()); }
    ;
