/**
 * Each line is a first name, with the pet names and other spellings that are common in Britain.
 * A name that is only cut short, such as Gwen, needs no line.
 * Names that twins might have, such as Alexander and Alexandra, are on separate lines.
 */
const FAMILIES = `
abigail abby abbie abi gail
albert al bert bertie albie
alexander alex alec sandy xander sasha
alexandra alex lexi lexie sandra sandy sasha
alfred alf alfie fred
alison ali allie
alistair alastair alasdair ali al
amanda mandy
amelia millie
andrew andy drew
angela angie
ann anne annie
anthony antony tony ant
archibald archie
arthur art artie
barbara barb babs
beatrice bea trixie
benjamin ben benny benji
bernard bernie
bethany beth
bradley brad
caroline carol carrie caz
catherine katherine katharine kathryn cath cathy kath kathy kate katie katy kat kitty
charles charlie chas
charlotte charlie lottie
christine christina chris chrissie tina
christopher chris christy kit
daniel dan danny
danielle dani
david dave davy dai
deborah debra deb debs debbie
dennis den denny
dominic dom
donald don donnie
dorothy dot dottie dolly
douglas doug dougie
edward ed eddie ted teddy ned
eleanor ellie nell nora
elizabeth liz lizzie lizzy beth betty betsy bess eliza libby
emily em emmy
evelyn eve evie
florence flo florrie
frances fran frankie
francesca fran frankie
francis frank frankie
frederick fred freddie freddy
gabrielle gabriella gabby
geoffrey jeffrey geoff jeff
georgina georgia georgie gina
gerald gerard gerry ged
gillian gill jill
gregory greg
harold harry
harriet hattie
henry harry hal
isabel isabella isabelle isobel izzy issy bella
jacob jake
jacqueline jackie jacqui
james jim jimmy jamie
janet jan
jennifer jen jenny jennie
jeremy jez
jessica jess jessie
joanna joanne jo
john jack johnny
jonathan jon jonny
joseph joe joey
josephine jo josie
joshua josh
judith judy jude
kathleen kath kathy kate
kenneth ken kenny
kimberley kimberly kim
laurence lawrence larry laurie
leonard len lenny
leslie lesley les
louise louisa lou
lucinda lucy cindy
madeleine madeline maddie maddy
margaret maggie mags meg peg peggy marge madge
martin marty
mary molly polly
matilda tilly
matthew matt matty
maureen mo
maximilian maxwell max
melanie melissa mel
michael mike mikey mick mickey
muhammad mohammed mohammad mohamed muhammed mohd mo
natalie nat
natasha tash tasha
nathaniel nathan nat nate
nicholas nick nicky
nicola nicole nicky nikki
oliver ollie olly
olivia liv livvy
pamela pam
patricia pat patsy tricia trish
patrick pat paddy
penelope penny
peter pete
philip phillip phil pip
philippa pippa pip
raymond ray
rebecca becky becca bex
reginald reg reggie
richard rich richie rick ricky dick
robert rob robbie bob bobby bert rab
ronald ron ronnie
rosemary rose rosie
samantha sam sammy
samuel sam sammy
sarah sally
sebastian seb
sidney sydney sid
stanley stan
stephanie steph
stephen steven steve stevie
stuart stewart stu
susan susanna suzanne sue susie suzy
terence terry
teresa theresa tess tessa terri
theodore theo ted teddy
thomas tom tommy
timothy tim timmy
tobias toby
valerie val
victor vic
victoria vicky vicki tori
vincent vince vinnie
walter walt wally
william will willie bill billy liam
zachary zach zac zak
`
	.trim()
	.split('\n')
	.map((line) => line.split(' '));

const familiesByName = new Map<string, string[]>();
for (const names of FAMILIES) {
	for (const name of names)
		familiesByName.set(name, [...(familiesByName.get(name) ?? []), `(${names[0]})`]);
}

/** A mark for each first name that this word can stand for. */
export function nameFamilies(word: string): string[] {
	return familiesByName.get(word) ?? [];
}
