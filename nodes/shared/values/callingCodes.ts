/**
 * Each calling code, the countries that use it (the largest first), and how many digits follow it
 * in a landline or mobile number.
 */
const TABLE = `
	1:US,AG,AI,AS,BB,BM,BS,CA,DM,DO,GD,GU,JM,KN,KY,LC,MP,MS,PR,SX,TC,TT,VC,VG,VI:10 7:RU,KZ:10
	20:EG:8-10 27:ZA:5-9 30:GR:10 31:NL:9-11 32:BE:8-9 33:FR:9 34:ES:9 36:HU:8-9 39:IT,VA:6-12
	40:RO:6-9 41:CH:9 43:AT:4-13 44:GB,GG,IM,JE:9-10 45:DK:8 46:SE:7-9 47:NO,SJ:8 48:PL:7-9
	49:DE:5-13 51:PE:8-9 52:MX:10 53:CU:6-10 54:AR:10-11 55:BR:10-11 56:CL:9 57:CO:8-10 58:VE:10
	60:MY:8-10 61:AU,CC,CX:9 62:ID:7-12 63:PH:6-10 64:NZ:8-10 65:SG:8 66:TH:8-9 81:JP:9-10
	82:KR:5-10 84:VN:9-10 86:CN:7-11 90:TR:10 91:IN:10 92:PK:9-10 93:AF:9 94:LK:9 95:MM:6-10
	98:IR:6-10 211:SS:9 212:MA,EH:9 213:DZ:8-9 216:TN:8 218:LY:9 220:GM:7-9 221:SN:9 222:MR:8
	223:ML:8 224:GN:8-9 225:CI:10 226:BF:8 227:NE:8 228:TG:8 229:BJ:10 230:MU:7-8 231:LR:7-9
	232:SL:8 233:GH:9 234:NG:10 235:TD:8 236:CF:8 237:CM:9 238:CV:7 239:ST:7 240:GQ:9 241:GA:7-8
	242:CG:9 243:CD:7-10 244:AO:9 245:GW:7-9 246:IO:7 247:AC:5 248:SC:7 249:SD:9 250:RW:8-9
	251:ET:9 252:SO:6-9 253:DJ:8 254:KE:7-9 255:TZ:9 256:UG:9 257:BI:8 258:MZ:8-9 260:ZM:9
	261:MG:9 262:RE,YT:9 263:ZW:9-10 264:NA:8-9 265:MW:7-9 266:LS:8 267:BW:7-8 268:SZ:8 269:KM:7
	290:SH,TA:4-5 291:ER:7 297:AW:7 298:FO:6 299:GL:6 350:GI:8 351:PT:9 352:LU:4-11 353:IE:7-10
	354:IS:7-9 355:AL:8-9 356:MT:8 357:CY:8 358:FI,AX:5-10 359:BG:6-9 370:LT:8 371:LV:8 372:EE:7-8
	373:MD:8 374:AM:8 375:BY:9 376:AD:6-9 377:MC:8-9 378:SM:8-10 380:UA:9 381:RS:7-12 382:ME:8
	383:XK:8-12 385:HR:8-9 386:SI:8 387:BA:8-9 389:MK:8 420:CZ:9 421:SK:6-9 423:LI:7-9 500:FK:5
	501:BZ:7 502:GT:8 503:SV:8 504:HN:8 505:NI:8 506:CR:8 507:PA:7-8 508:PM:6-9 509:HT:8
	590:GP,BL,MF:9 591:BO:8 592:GY:7 593:EC:8-9 594:GF:9 595:PY:7-9 596:MQ:9 597:SR:6-7 598:UY:8
	599:CW,BQ:7-8 670:TL:7-8 672:NF:6 673:BN:7 674:NR:7 675:PG:7-8 676:TO:5-7 677:SB:5-7
	678:VU:5-7 679:FJ:7 680:PW:7 681:WF:6 682:CK:5 683:NU:4-7 685:WS:5-10 686:KI:5-8 687:NC:6
	688:TV:5-7 689:PF:8 690:TK:4-7 691:FM:7 692:MH:7 850:KP:8-10 852:HK:8 853:MO:8 855:KH:8-9
	856:LA:8-10 880:BD:6-10 886:TW:8-11 960:MV:7 961:LB:7-8 962:JO:8-9 963:SY:8-9 964:IQ:8-10
	965:KW:8 966:SA:9 967:YE:7-9 968:OM:8 970:PS:8-9 971:AE:8-9 972:IL:8-12 973:BH:8 974:QA:8
	975:BT:7-8 976:MN:8-10 977:NP:8-10 992:TJ:9 993:TM:8 994:AZ:9 995:GE:9 996:KG:9 998:UZ:9
`;

const PLANS = TABLE.trim()
	.split(/\s+/)
	.map((entry) => {
		const [code = '', countries = '', lengths = ''] = entry.split(':');
		const [fewest = 0, most = fewest] = lengths.split('-').map(Number);
		return { code, countries: countries.split(','), fewest, most };
	});

export const COUNTRIES_BY_CALLING_CODE = new Map<string, string[]>(
	PLANS.map(({ code, countries }) => [code, countries]),
);

export const CALLING_CODE_BY_COUNTRY = new Map<string, string>(
	PLANS.flatMap(({ code, countries }) =>
		countries.map((country): [string, string] => [country, code]),
	),
);

export function isPossibleLength(callingCode: string, length: number): boolean {
	return PLANS.some(
		({ code, fewest, most }) => code === callingCode && length >= fewest && length <= most,
	);
}
